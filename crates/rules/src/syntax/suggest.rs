//! Pieces of messages: the word that was probably meant, and short quotations.

use super::fold_case;
use crate::Span;

/// The longest quotation, and the longest word worth correcting, in characters.
const SHORT: usize = 40;

/// The first of the candidates nearest to `word`, if a slip of the keys could explain the difference.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = fold_case(word);
    let length = word.chars().count();
    if length == 0 || length > SHORT {
        return None;
    }
    let allowed = if length == 1 { 0 } else { (length / 3).max(1) };
    let near = candidates.into_iter().filter(|candidate| candidate.len() <= 4 * SHORT);
    near.map(|candidate| (strsim::osa_distance(&word, &fold_case(candidate)), candidate))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

pub fn did_you_mean<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    closest(word, candidates).map(|meant| format!("did you mean `{meant}`?"))
}

/// The text at `span` on one line, cut short if it is long.
pub fn excerpt(span: Span, text: &str) -> String {
    let mut letters = span.of(text).chars().map(|letter| if letter.is_control() { ' ' } else { letter });
    let mut short: String = letters.by_ref().take(SHORT).collect();
    if letters.next().is_some() {
        short.push('…');
    }
    short
}
