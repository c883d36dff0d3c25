//! From bytes to numbered lines, in any common encoding and with any line ends.

use std::io::{self, Read};

use encoding_rs::{Decoder, Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

const READ_BYTES: usize = 1 << 16;
/// A longer line is cut, so that no input can fill the memory.
pub const LONGEST_LINE: usize = 16 << 20;

#[derive(Clone, Default)]
pub struct Line {
    pub number: u64,
    pub text: String,
    pub is_cut: bool,
}

pub struct Lines<R> {
    source: R,
    /// Only for UTF-16. Any other input is kept as it is, and decoded line by line.
    decoder: Option<Decoder>,
    buffer: Vec<u8>,
    /// Where the unread part of the buffer starts.
    start: usize,
    /// Just past the last line end in the buffer.
    whole: usize,
    after_return: bool,
    number: u64,
    has_ended: bool,
    pub bytes_read: u64,
}

impl<R: Read> Lines<R> {
    pub fn new(source: R) -> Self {
        let (buffer, start, whole, after_return, number, has_ended, bytes_read) = Default::default();
        Self { source, decoder: None, buffer, start, whole, after_return, number, has_ended, bytes_read }
    }

    /// Whether the next line can be had with no wait.
    pub fn has_line(&self) -> bool {
        self.start + usize::from(self.after_return) < self.whole
    }

    /// Overwrites `line`, unless the input has ended.
    pub fn next(&mut self, line: &mut Line) -> io::Result<bool> {
        let mut searched = 0;
        line.is_cut = false;
        let length = loop {
            if self.start < self.buffer.len() && std::mem::take(&mut self.after_return) {
                self.start += usize::from(self.buffer[self.start] == b'\n');
            }
            let unread = &self.buffer[self.start..];
            match memchr::memchr2(b'\n', b'\r', &unread[searched..]) {
                Some(end) => break searched + end,
                None if self.has_ended && unread.is_empty() => return Ok(false),
                None if self.has_ended => break unread.len(),
                None => {}
            }
            line.is_cut |= unread.len() > LONGEST_LINE;
            searched = unread.len().min(LONGEST_LINE);
            self.buffer.truncate(self.start + searched);
            self.fill()?;
        };
        let bytes = &self.buffer[self.start..][..length];
        line.text.clear();
        match std::str::from_utf8(bytes) {
            // Each of several files that were joined may start with a byte-order mark, and DOS ends one with Ctrl-Z.
            Ok(text) => line.text.push_str(text.trim_start_matches('\u{feff}').trim_end_matches('\x1a')),
            Err(_) => line.text.push_str(&WINDOWS_1252.decode_without_bom_handling(bytes).0),
        }
        self.after_return = self.buffer.get(self.start + length) == Some(&b'\r');
        self.start = self.buffer.len().min(self.start + length + 1);
        self.number += 1;
        line.number = self.number;
        Ok(true)
    }

    fn fill(&mut self) -> io::Result<()> {
        let mut bytes = vec![0; READ_BYTES];
        let mut length = self.read(&mut bytes)?;
        let is_first = self.bytes_read == 0;
        // A line end shows that the writer may be waiting for an answer; else four bytes tell the encoding.
        while is_first && length < 4 && !self.has_ended && !bytes[..length].ends_with(b"\n") {
            length += self.read(&mut bytes[length..])?;
        }
        self.bytes_read += length as u64;
        let mut bytes = &bytes[..length];
        if is_first {
            let (encoding, mark) = encoding_of(bytes)?;
            self.decoder = (encoding != UTF_8).then(|| encoding.new_decoder_without_bom_handling());
            bytes = &bytes[mark..];
        }
        self.buffer.drain(..std::mem::take(&mut self.start));
        let kept = self.buffer.len();
        match &mut self.decoder {
            None => self.buffer.extend_from_slice(bytes),
            Some(decoder) => {
                // Two bytes of UTF-16 make at most three of UTF-8, and a character may be left over from before.
                let mut text = String::with_capacity(2 * bytes.len() + 16);
                let _ = decoder.decode_to_string(bytes, &mut text, self.has_ended);
                self.buffer.extend_from_slice(text.as_bytes());
            }
        }
        self.whole = memchr::memrchr2(b'\n', b'\r', &self.buffer[kept..]).map_or(0, |end| kept + end + 1);
        Ok(())
    }

    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.source.read(bytes) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => return result.inspect(|length| self.has_ended = *length == 0),
            }
        }
    }
}

/// The encoding of a file that starts so, and the length of its byte-order mark.
fn encoding_of(start: &[u8]) -> io::Result<(&'static Encoding, usize)> {
    let zeros = |offset| start.iter().take(512).skip(offset).step_by(2).filter(|byte| **byte == 0).count();
    let problem = match start {
        [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            "it is a workbook or an archive; save it as CSV"
        }
        [0x1f, 0x8b, ..] => "it is compressed; pipe it in through `gzip -dc`",
        [_, _, 0, 0, ..] | [0, 0, ..] => "it is not text in UTF-8, UTF-16 or Windows-1252; save it in UTF-8",
        _ => {
            let margin = start.len().min(512) / 16;
            return Ok(Encoding::for_bom(start).unwrap_or(match (zeros(0), zeros(1)) {
                (even, odd) if odd > even + margin => (UTF_16LE, 0),
                (even, odd) if even > odd + margin => (UTF_16BE, 0),
                _ => (UTF_8, 0),
            }));
        }
    };
    Err(io::Error::new(io::ErrorKind::InvalidData, problem))
}
