//! Writes a scene as SVG.

use std::collections::BTreeMap;

use base64::Engine;

use super::paint::Paint;
use super::png;
use super::scene::{Area, Cells, Scene, Shape, Text};

/// Cells with more runs of one colour than this go in as an image, which is then smaller.
const MOST_RUNS: usize = 12_000;

pub(super) fn render(scene: &Scene) -> String {
    let Scene { width, height, frame: (frame, [across, up]), .. } = scene;
    let mut lines = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img" font-family="system-ui, sans-serif" font-size="12.5">"#
        ),
        format!("<title>{}</title>", escaped(&scene.description)),
        format!(r#"<rect width="{width}" height="{height}" {}/>"#, painted(Paint::Paper, "fill")),
    ];
    lines.extend(scene.shapes.iter().map(element));
    lines.push(format!(
        r#"<rect class="frame" {} fill="none" data-across="{across}" data-up="{up}"/>"#,
        placed(frame)
    ));
    lines.join("\n") + "\n</svg>\n"
}

fn element(shape: &Shape) -> String {
    match shape {
        Shape::Box(area, paint) => format!("<rect {} {}/>", placed(area), painted(*paint, "fill")),
        Shape::Dots { centres, radius, paint } => {
            let path: String = centres.iter().map(|(x, y)| format!("M{} {}h0", short(*x), short(*y))).collect();
            let (paint, width) = (painted(*paint, "stroke"), short(2.0 * radius));
            format!(r#"<path {paint} stroke-width="{width}" stroke-linecap="round" d="{path}"/>"#)
        }
        Shape::Cells(area, cells) => as_paths(area, cells).unwrap_or_else(|| {
            let data = base64::prelude::BASE64_STANDARD.encode(png::of_cells(cells));
            format!(
                r#"<image {} preserveAspectRatio="none" image-rendering="pixelated" href="data:image/png;base64,{data}"/>"#,
                placed(area)
            )
        }),
        Shape::Text(Text { text, x, y, anchor, paint, bold }) => format!(
            r#"<text x="{}" y="{}" text-anchor="{}" {}{}>{}</text>"#,
            short(*x),
            short(y + 4.0),
            ["start", "middle", "end"][*anchor as usize],
            painted(*paint, "fill"),
            if *bold { r#" font-weight="600""# } else { "" },
            escaped(text)
        ),
    }
}

fn as_paths(area: &Area, cells: &Cells) -> Option<String> {
    let (mut paths, mut runs) = (BTreeMap::<Paint, String>::new(), 0);
    for (y, row) in cells.paints.chunks(cells.columns).enumerate() {
        let mut x = 0;
        for run in row.chunk_by(PartialEq::eq) {
            if let Some(paint) = run[0] {
                *paths.entry(paint).or_default() += &format!("M{x} {y}h{0}v1h-{0}z", run.len());
                runs += 1;
            }
            x += run.len();
        }
        if runs > MOST_RUNS {
            return None;
        }
    }
    let paths: String = paths
        .iter()
        .map(|(paint, path)| format!(r#"<path {} d="{path}"/>"#, painted(*paint, "fill")))
        .collect();
    let (across, down) = (area.width / cells.columns as f64, area.height / cells.rows() as f64);
    let transform = format!("translate({} {}) scale({across} {down})", short(area.x), short(area.y));
    // Snapping to pixels hides the seams between large cells, but could drop a small one.
    let edges = if across.min(down) >= 4.0 { r#" shape-rendering="crispEdges""# } else { "" };
    Some(format!(r#"<g transform="{transform}"{edges}>{paths}</g>"#))
}

fn short(length: f64) -> f64 {
    (length * 10.0).round() / 10.0
}

fn placed(area: &Area) -> String {
    let [x, y, width, height] = [area.x, area.y, area.width, area.height].map(short);
    format!(r#"x="{x}" y="{y}" width="{width}" height="{height}""#)
}

fn painted(paint: Paint, attribute: &str) -> String {
    let [red, green, blue] = paint.rgb();
    format!(r##"class="{}" {attribute}="#{red:02x}{green:02x}{blue:02x}""##, paint.class())
}

fn escaped(text: &str) -> String {
    let legal =
        text.replace(|letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'), " ");
    legal.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
