//! Reads numbers, and refuses the spellings that could be misread.

use num_bigint::BigInt;

use super::lexer::Lexer;
use super::token::{Kind, fold_case, starts_word, word_length};
use super::{Parsed, RESERVED, excerpt, mistake};
use crate::{Diagnostic, Int, MAX_DIGITS, Span};

/// The digits that all the numbers of one text may have together.
const MAX_TOTAL_DIGITS: usize = 4_000_000;

/// The length of the run of digits that starts `text`, with any `_` between them.
fn digit_run(text: &str) -> usize {
    if !text.starts_with(|letter: char| letter.is_ascii_digit()) {
        return 0;
    }
    let length = text.find(|letter: char| !letter.is_ascii_digit() && letter != '_').unwrap_or(text.len());
    text[..length].trim_end_matches('_').len()
}

/// If `text` starts with one of `marks` and then digits: those digits, and the length of both.
fn marked<'a>(text: &'a str, marks: &[&str]) -> Option<(&'a str, usize)> {
    marks.iter().find_map(|mark| {
        let digits = text.strip_prefix(mark)?;
        let length = digit_run(digits);
        (length > 0).then(|| (&digits[..length], mark.len() + length))
    })
}

impl Lexer<'_> {
    pub(super) fn number(&mut self) -> Parsed<()> {
        let rest = self.rest();
        let whole = &rest[..digit_run(rest)];
        let (fraction, point) = marked(&rest[whole.len()..], &["."]).unwrap_or_default();
        let tail = &rest[whole.len() + point..];
        let (exponent, raised) = marked(tail, &["e", "E", "e+", "E+"]).unwrap_or_default();
        let lowered = marked(tail, &["e-", "E-"]).map_or(0, |(_, length)| length);
        let length = whole.len() + point + raised + lowered;
        let span = self.span(length);

        let fraction = fraction.replace('_', "");
        let exponent = if raised == 0 { 0 } else { exponent.replace('_', "").parse().unwrap_or(usize::MAX) };
        let significant = fraction.trim_end_matches('0');
        // `1.000` may be one or a thousand, so a point is read only before an exponent, as in `2.5e8`.
        if lowered > 0 || (point > 0 && raised == 0) || significant.len() > exponent {
            let help = "write a range as `1..5`, a thousand as `1000`, and a half of `n` as `n / 2`";
            let message = format!("`{}` is not written as a whole number", excerpt(span, self.text));
            return mistake(span, message, help);
        }
        self.refuse_attached_word(length)?;
        self.check_thousands(whole)?;
        let value =
            self.value(&(whole.replace('_', "") + significant), exponent - significant.len(), span)?;
        self.push(Kind::Number(value), "", length);
        Ok(())
    }

    /// The number written as `digits` and then `zeros` zeros.
    fn value(&mut self, digits: &str, zeros: usize, span: Span) -> Parsed<Int> {
        let digits = digits.trim_start_matches('0');
        let Some(leading) =
            BigInt::parse_bytes(&digits.as_bytes()[..digits.len().min(MAX_DIGITS as usize)], 10)
        else {
            return Ok(Int::ZERO);
        };
        let length = digits.len().saturating_add(zeros);
        if length > MAX_DIGITS as usize {
            return mistake(span, "this number is over the limit of 100,000 digits", "use a smaller number");
        }
        self.digits += length;
        if self.digits > MAX_TOTAL_DIGITS {
            let message = "the numbers up to here are over the limit of 4,000,000 digits in all";
            return mistake(span, message, "give a number that is used many times a name, with `param`");
        }
        Ok(Int::from(leading * BigInt::from(10).pow(zeros as u32)))
    }

    fn refuse_attached_word(&self, length: usize) -> Parsed<()> {
        let after = &self.rest()[length..];
        let word = &after[..word_length(after)];
        if !after.starts_with(starts_word) || RESERVED.contains(&&*fold_case(word)) {
            return Ok(());
        }
        let span = self.span(length + word.len());
        let number = excerpt(self.span(length), self.text);
        let word = excerpt(Span { start: span.start + length as u32, ..span }, self.text);
        let help = match word.chars().next() {
            Some('_') => "put `_` only between digits, as in `1_000`".into(),
            Some('x' | 'b') if number == "0" => "write the number in decimal".into(),
            _ => format!("for a product, write `{number}*{word}`"),
        };
        mistake(span, format!("`{number}{word}` is neither a number nor a name"), help)
    }

    /// Looks at whether `group`, with a number and a comma before it, is part of one large number.
    fn check_thousands(&mut self, group: &str) -> Parsed<()> {
        let [.., before, comma] = self.tokens.as_slice() else { return Ok(()) };
        if comma.key != "," || !matches!(before.kind, Kind::Number(_)) {
            return Ok(());
        }
        let tight = before.span.end == comma.span.start && comma.span.end as usize == self.at;
        let padded = group.len() > 1 && group.starts_with('0') && (tight || group.len() == 3);
        let plausible = tight && group.len() == 3 && before.span.of(self.text).len() <= 3;
        let warns = plausible && self.warnings.is_empty();
        if !padded && !warns {
            return Ok(());
        }
        let mut length = group.len();
        while let Some((_, more)) =
            marked(&self.rest()[length..], &[",", ", "]).filter(|(next, _)| next.len() == 3)
        {
            length += more;
        }
        let span = before.span.through(self.span(length));
        let typed = excerpt(span, self.text);
        let joined = typed.replace([',', ' '], "");
        if padded {
            return mistake(span, "a comma can't stand inside a number", format!("write `{joined}`"));
        }
        let help = format!("for one number write `{joined}`; for several, put a space after each comma");
        self.warnings
            .push(Diagnostic::new(format!("`{typed}` is read as separate numbers")).at(span).help(help));
        Ok(())
    }
}
