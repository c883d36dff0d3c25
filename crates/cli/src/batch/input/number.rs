//! Reads a number as people and spreadsheets spell it, and refuses a spelling that could be misread.

use pilewise::batch::{Diagnostic, Int, Value, read_value};

/// Marks that only ever stand between thousands.
const GROUP_MARKS: [char; 7] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’', '_'];
/// A floating-point number keeps this many digits for sure.
const FLOAT_DIGITS: usize = 15;

pub type Read<T> = Result<T, Diagnostic>;

/// Whether a cell is meant as a value, however badly, and not as a word.
pub fn is_numeric(cell: &str) -> bool {
    let start = cell.trim_start_matches(['-', '−', '+', '.', '=', '"', '\'', '(', '[', '{', ' ']);
    start.starts_with(char::is_numeric)
        || ["{}", "[]", "true", "false"].iter().any(|word| word.eq_ignore_ascii_case(cell))
}

/// `thousands` is the mark that the user has said stands between thousands.
pub fn number(cell: &str, thousands: Option<char>) -> Read<Value> {
    if let Ok(word) = cell.parse() {
        return Ok(Int::new(word).into());
    }
    if cell.contains(|letter| ('０'..='９').contains(&letter)) {
        let narrow = |letter| {
            ('０'..='９').zip('0'..='9').find(|(wide, _)| *wide == letter).map_or(letter, |pair| pair.1)
        };
        return number(&cell.chars().map(narrow).collect::<String>(), thousands);
    }
    // Spreadsheets keep all the digits of '123 and of ="123".
    let bare = cell.strip_prefix('=').map_or(cell, |formula| formula.trim_matches('"')).trim_matches('\'');
    let (sign, unsigned) = match bare.strip_prefix(['-', '−']) {
        Some(unsigned) => ("-", unsigned),
        None => ("", bare.strip_prefix('+').unwrap_or(bare)),
    };
    let is_power = unsigned.contains('^') || unsigned.contains("**");
    // Other arithmetic is refused: 2024-01-05 and 1/2 are dates.
    let text =
        if is_power && unsigned.chars().all(|letter| letter.is_ascii_digit() || "^*+-() ".contains(letter)) {
            unsigned.into()
        } else if let Some((mantissa, exponent)) = unsigned.split_once(['e', 'E']) {
            scientific(cell, mantissa, exponent)?
        } else {
            positional(cell, unsigned, thousands)?
        };
    read_value(&format!("{sign}{text}"))
}

/// Whether the text is one number with marks between its thousands, or could be.
pub fn is_grouped(text: &str) -> bool {
    let mark = text.chars().find(|letter| !letter.is_ascii_digit());
    mark.is_some_and(|mark| {
        (GROUP_MARKS.contains(&mark) || ",.".contains(mark)) && ungrouped(text, mark).is_some()
    })
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The digits of 1,234,567, or of 12,34,567 as it is written in India.
fn ungrouped(text: &str, mark: char) -> Option<String> {
    let groups: Vec<&str> = text.split(mark).collect();
    let [first, middle @ .., last] = groups.as_slice() else { return None };
    let has_groups_of = |size| first.len() <= size && middle.iter().all(|group| group.len() == size);
    let is_regular = last.len() == 3 && (has_groups_of(3) || mark == ',' && has_groups_of(2));
    (is_regular && !first.starts_with('0') && groups.iter().all(|group| is_digits(group)))
        .then(|| groups.concat())
}

fn positional(cell: &str, text: &str, thousands: Option<char>) -> Read<String> {
    let point = text.rfind(['.', ',']).filter(|&place| {
        let mark = char::from(text.as_bytes()[place]);
        Some(mark) != thousands && text.matches(mark).count() == 1
    });
    let (whole, fraction) = point.map_or((text, ""), |place| (&text[..place], &text[place + 1..]));
    if let (Some(place), None, true) = (point, thousands, is_grouped(text)) {
        let mark = &text[place..=place];
        let decimal = if fraction == "000" { whole.into() } else { format!("a fraction near {whole}") };
        let message = format!("{} could be {whole}{fraction} or {decimal}", quoted(cell));
        let help =
            format!("write plain digits, or pass --thousands '{mark}' if that mark stands between thousands");
        return Err(Diagnostic::new(message).help(help));
    }
    let digits = match whole.chars().find(|letter| !letter.is_ascii_digit()) {
        None => Some(whole.to_string()).filter(|whole| !whole.is_empty()),
        Some(mark) => is_grouped(whole).then(|| whole.replace(mark, "")),
    };
    match digits {
        Some(digits) if fraction.bytes().all(|byte| byte == b'0') => match point {
            Some(_) if digits.len() > FLOAT_DIGITS => Err(rounded(cell)),
            _ => Ok(digits),
        },
        _ => Err(not_whole(cell)),
    }
}

/// People write `1e18` and mean it. Programs write `1E+18` for any number near it.
fn scientific(cell: &str, mantissa: &str, exponent: &str) -> Read<String> {
    let (whole, fraction) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
    let power = exponent.parse::<u32>().map_err(|_| not_whole(cell))? as usize;
    let significant = fraction.trim_end_matches('0');
    if !is_digits(whole) || !(fraction.is_empty() || is_digits(fraction)) || significant.len() > power {
        return Err(not_whole(cell));
    }
    let length = whole.len().saturating_add(power);
    let shows_every_digit = fraction.len() >= power && length <= FLOAT_DIGITS;
    // The shortest of the usual formats keeps six digits, and leaves out zeros only.
    let is_short = fraction.is_empty() && length <= 6;
    let is_round = fraction.len() < 5 && significant.len() == fraction.len();
    let is_typed = !exponent.starts_with('+');
    // R keeps fifteen digits, and writes 1e+06 where that is shorter. Spreadsheets write a capital E.
    let is_from_r = cell.contains('e') && length <= FLOAT_DIGITS && mantissa.len() + "e+06".len() < length;
    if shows_every_digit || is_short || is_round && (is_typed || is_from_r) {
        Ok(format!("{whole}{significant}e{}", power - significant.len()))
    } else {
        Err(rounded(cell))
    }
}

fn rounded(cell: &str) -> Diagnostic {
    Diagnostic::new(format!("{} may have lost digits: spreadsheets round long numbers", quoted(cell)))
        .help("keep the column as text and write every digit; an exact power can be written as 10^18 or 1e18")
}

fn not_whole(cell: &str) -> Diagnostic {
    Diagnostic::new(format!("{} is not a whole number", quoted(cell)))
        .help("write it in digits, as in 2024 or 10^18")
}

/// Short, and safe to show on a terminal.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 40;
    let shown = text.chars().take(LONGEST).map(|letter| if letter.is_control() { ' ' } else { letter });
    format!("`{}{}`", shown.collect::<String>(), if text.chars().nth(LONGEST).is_some() { "…" } else { "" })
}
