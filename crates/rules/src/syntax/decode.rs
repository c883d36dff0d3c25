//! Turns the bytes of a file into text, in the encodings that editors save.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::Diagnostic;

/// Reads UTF-8 or UTF-16, with or without a byte-order mark, and anything else as Windows-1252.
pub fn decode(bytes: &[u8]) -> Result<String, Diagnostic> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| (guess(bytes), 0));
    let problem = match encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..]) {
        Some(text) if !text.contains('\0') => return Ok(text.into_owned()),
        Some(_) => "the file is not text in UTF-8, UTF-16 or Windows-1252".into(),
        None => format!("the file starts as {}, but does not go on as that", encoding.name()),
    };
    Err(Diagnostic::new(problem).help("save it as plain text, in UTF-8"))
}

/// Only UTF-16 has zero bytes in text: they are the high halves of its ASCII characters.
fn guess(bytes: &[u8]) -> &'static Encoding {
    let zeros = |offset| bytes.iter().skip(offset).step_by(2).filter(|byte| **byte == 0).count();
    match (zeros(0), zeros(1)) {
        (even, odd) if odd > even + bytes.len() / 16 => UTF_16LE,
        (even, odd) if even > odd + bytes.len() / 16 => UTF_16BE,
        _ if std::str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    }
}
