//! String literals, whose bytes libclang gives only as it prints them.

use crate::Cursor;

impl Cursor<'_> {
    /// The bytes of a string literal without the final zero, unless its characters are wide.
    pub fn string_bytes(self) -> Option<Vec<u8>> {
        let spelling = self.name();
        let quoted = spelling.strip_prefix("u8").unwrap_or(&spelling);
        Some(unescape(quoted.strip_prefix('"')?.strip_suffix('"')?))
    }
}

/// The bytes that clang's spelling of a string stands for.
pub fn unescape(text: &str) -> Vec<u8> {
    let mut rest = text.bytes();
    let mut bytes = Vec::new();
    while let Some(byte) = rest.next() {
        bytes.push(match (byte, if byte == b'\\' { rest.next() } else { None }) {
            (_, Some(first @ b'0'..=b'3')) => {
                rest.by_ref().take(2).fold(first - b'0', |n, digit| n * 8 + (digit & 7))
            }
            (_, Some(letter)) => {
                b"abtnvfr".iter().position(|c| *c == letter).map_or(letter, |index| 7 + index as u8)
            }
            (plain, None) => plain,
        });
    }
    bytes
}
