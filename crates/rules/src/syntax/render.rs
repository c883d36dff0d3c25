//! Shows a diagnostic with the line it is about.

use annotate_snippets::{AnnotationKind, Group, Renderer, Snippet};

use crate::Diagnostic;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Error,
    Warning,
}

impl Diagnostic {
    /// The whole message, with no colour and no final line end. `text` is what the span points into.
    pub fn render(&self, level: Level, source_name: &str, text: &str) -> String {
        let level = match level {
            Level::Error => annotate_snippets::Level::ERROR,
            Level::Warning => annotate_snippets::Level::WARNING,
        };
        let text = with_line_feeds(text);
        let place = self.span.map(|span| span.start as usize..span.end as usize);
        let mut group = Group::with_title(level.primary_title(&self.message));
        if let Some(place) = place.filter(|place| text.get(place.clone()).is_some()) {
            let mark = AnnotationKind::Primary.span(place);
            group = group.element(Snippet::source(&text).path(source_name).annotation(mark));
        }
        if let Some(help) = &self.help {
            group = group.element(annotate_snippets::Level::HELP.message(help));
        }
        Renderer::plain().render(&[group])
    }
}

/// The renderer knows no line that ends in a carriage return alone. No byte changes its place.
fn with_line_feeds(text: &str) -> String {
    text.split("\r\n").map(|part| part.replace('\r', "\n")).collect::<Vec<_>>().join("\r\n")
}
