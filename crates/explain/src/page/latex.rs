//! LaTeX for the body of a document. Only a picture of an automaton needs a package, TikZ.

use super::{Block, Node, Section, set};

pub(crate) fn latex(sections: &[Section]) -> String {
    let section = |section: &Section| {
        let title = format!("\\subsection*{{{}}}", section.title);
        std::iter::once(title).chain(section.blocks.iter().map(block)).collect::<Vec<_>>()
    };
    sections.iter().flat_map(section).collect::<Vec<_>>().join("\n\n")
}

fn block(block: &Block) -> String {
    match block {
        Block::Paragraph(text) => prose(text),
        Block::List(items) => {
            environment("itemize", "", items.iter().map(|item| format!("\\item {}", prose(item))))
        }
        Block::Formula(text) => environment("quote", "", [format!("\\raggedright{}", source(text))]),
        Block::Table(rows) => {
            let columns = rows.iter().map(Vec::len).max().unwrap_or(1) - 1;
            let line = |(index, row): (usize, &Vec<String>)| {
                let cells: Vec<_> = row.iter().map(|cell| escaped(cell)).collect();
                format!("{} \\\\{}", cells.join(" & "), if index == 0 { " \\hline" } else { "" })
            };
            let table = environment(
                "tabular",
                &format!("{{r|*{{{columns}}}{{r}}}}"),
                rows.iter().enumerate().map(line),
            );
            environment("center", "\\small\\setlength{\\tabcolsep}{3pt}", [table])
        }
        Block::Automaton(nodes) => environment("center", " % needs \\usepackage{tikz}", [picture(nodes)]),
    }
}

fn environment(name: &str, arguments: &str, lines: impl IntoIterator<Item = String>) -> String {
    format!("\\begin{{{name}}}{arguments}\n{}\n\\end{{{name}}}", Vec::from_iter(lines).join("\n"))
}

fn prose(text: &str) -> String {
    set(text, escaped, source)
}

fn source(text: &str) -> String {
    format!("\\texttt{{{}}}", escaped(text))
}

fn escaped(text: &str) -> String {
    let letter = |letter| match letter {
        '#' | '$' | '%' | '&' | '_' => format!("\\{letter}"),
        '{' | '}' => format!("$\\{letter}$"),
        '[' | ']' => format!("{{{letter}}}"),
        '<' | '>' | '|' => format!("${letter}$"),
        '\\' => "$\\backslash$".into(),
        '^' => "\\textasciicircum{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '⌊' => "$\\lfloor$".into(),
        '⌋' => "$\\rfloor$".into(),
        '²' => "$^2$".into(),
        '·' => "$\\cdot$".into(),
        '√' => "$\\surd$".into(),
        'φ' => "$\\varphi$".into(),
        'α' => "$\\alpha$".into(),
        _ => letter.to_string(),
    };
    // Two `$` in a row would open a display.
    text.chars().map(letter).collect::<String>().replace("$$", "${}$")
}

/// The states stand on a circle, so that no arrow runs through one.
fn picture(nodes: &[Node]) -> String {
    let angle = |state: usize| 180 - (360 * state / nodes.len()) as i64;
    let radius = (1 + nodes.len() / 2).min(6);
    let mut lines = Vec::new();
    for (state, node) in nodes.iter().enumerate() {
        let ring = if node.accepting { ", double" } else { "" };
        lines.push(format!(
            "\\node[circle, draw{ring}] (s{state}) at ({}:{radius}) {{{state}}};",
            angle(state)
        ));
    }
    lines.push("\\draw[<-] (s0) -- ++(0, 1) node[above] {start};".into());
    for (state, node) in nodes.iter().enumerate() {
        for (letters, target) in &node.arrows {
            let way = match *target == state {
                true => {
                    format!("loop, out={}, in={}, min distance=1cm", angle(state) + 25, angle(state) - 25)
                }
                false => "bend left=15".into(),
            };
            let label = "font=\\scriptsize, fill=white, inner sep=1pt, pos=0.4";
            lines.push(format!("\\path[->] (s{state}) edge[{way}] node[{label}] {{{letters}}} (s{target});"));
        }
    }
    environment("tikzpicture", "", lines)
}
