//! Files as editors save them.

use pilewise_rules::{Level, decode, parse_rules};

const TEXT: &str = "# règle\r\ntake 1…3\r\n";

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn every_encoding_gives_the_same_text() {
    let marked = format!("\u{feff}{TEXT}");
    let files = [
        TEXT.into(),
        marked.clone().into_bytes(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(TEXT, u16::to_le_bytes),
        utf16(TEXT, u16::to_be_bytes),
        b"# r\xe8gle\r\ntake 1\x853\r\n".to_vec(),
    ];
    for file in files {
        assert_eq!(decode(&file).as_deref(), Ok(TEXT), "{file:?}");
    }
}

#[test]
fn what_is_not_text_is_refused() {
    let utf32: Vec<u8> =
        "\u{feff}take 1".chars().flat_map(|letter| u32::from(letter).to_le_bytes()).collect();
    for file in [&utf32[..], b"\xff\xfet\0a", b"\xef\xbb\xbftake \xff", b"PK\x03\x04\0\0\0\0\x08\0"] {
        assert!(decode(file).unwrap_err().help.unwrap().contains("UTF-8"), "{file:?}");
    }
}

#[test]
fn messages_count_lines_whatever_ends_them() {
    for end in ["\n", "\r\n", "\r"] {
        let text = ["take 1", "", "tak 2", ""].join(end);
        let message = parse_rules(&text).unwrap_err().render(Level::Error, "my.game", &text);
        assert!(message.contains("my.game:3:1"), "{message}");
    }
}
