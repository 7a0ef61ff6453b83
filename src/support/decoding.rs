//! The one place where the bytes of a file that somebody saved become text.
//!
//! A byte-order mark decides. A file without one is UTF-8, or else Windows-1252, as Excel and older
//! editors on Windows save it. Nothing is guessed from the letters: a detector takes a program that
//! prints "áéíóú" for Hebrew, and that would cost its author marks.

use bstr::ByteSlice;
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::Read;

/// How a file was saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SavedAs {
    Utf8,
    Utf8WithMark,
    Utf16,
    Windows1252,
}

impl SavedAs {
    pub fn of(bytes: &[u8]) -> SavedAs {
        match Encoding::for_bom(bytes) {
            Some((encoding, _)) if encoding == UTF_8 => SavedAs::Utf8WithMark,
            Some(_) => SavedAs::Utf16,
            None if bytes.is_utf8() => SavedAs::Utf8,
            None => SavedAs::Windows1252,
        }
    }

    /// Whether the file starts with a byte-order mark.
    pub fn has_mark(self) -> bool {
        matches!(self, SavedAs::Utf8WithMark | SavedAs::Utf16)
    }
}

/// The text of a file, without its byte-order mark.
pub fn decode(bytes: &[u8]) -> String {
    let unmarked = if bytes.is_utf8() { UTF_8 } else { WINDOWS_1252 };
    let (text, ..) = unmarked.decode(bytes);

    // A file that passed through two tools may have a mark from each.
    text.trim_start_matches('\u{feff}').to_owned()
}

/// The text of a file that a service wrote in UTF-8. A stray byte, as in a program's output that
/// it quotes, spoils only itself.
pub fn decode_utf8(bytes: &[u8]) -> String {
    UTF_8.decode(bytes).0.into_owned()
}

/// A stream without its byte-order mark, and in UTF-8 if the mark said UTF-16. All other bytes stay
/// as they are, for files that need not be text at all.
pub fn without_mark(reader: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(reader)
}

/// The same as [`without_mark`], for bytes that are in memory.
pub fn unmarked(bytes: &[u8]) -> Vec<u8> {
    let mut plain = Vec::with_capacity(bytes.len());
    // Reading from memory cannot fail.
    let _ = without_mark(bytes).read_to_end(&mut plain);
    plain
}

/// The bytes with each CRLF made a plain line feed.
pub fn without_crlf(bytes: &[u8]) -> Vec<u8> {
    bytes.replace("\r\n", "\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_are_read_as_editors_and_spreadsheets_save_them() {
        let files: [(&[u8], SavedAs); 6] = [
            (b"\xc3\xa9", SavedAs::Utf8),
            (b"\xef\xbb\xbf\xc3\xa9", SavedAs::Utf8WithMark),
            (b"\xef\xbb\xbf\xef\xbb\xbf\xc3\xa9", SavedAs::Utf8WithMark),
            (b"\xff\xfe\xe9\0", SavedAs::Utf16),
            (b"\xfe\xff\0\xe9", SavedAs::Utf16),
            (b"\xe9", SavedAs::Windows1252),
        ];
        for (bytes, saved_as) in files {
            assert_eq!(
                (decode(bytes).as_str(), SavedAs::of(bytes)),
                ("é", saved_as)
            );
        }
    }

    #[test]
    fn a_stray_byte_in_utf8_leaves_the_other_letters_alone() {
        assert_eq!(decode_utf8(b"\xef\xbb\xbfZo\xc3\xab \xe9"), "Zoë \u{fffd}");
    }

    #[test]
    fn a_run_of_accents_is_not_taken_for_another_script() {
        assert_eq!(
            decode(b"print(\"\xe1\xe9\xed\xf3\xfa\")"),
            "print(\"áéíóú\")"
        );
    }

    #[test]
    fn a_stream_loses_its_mark_and_keeps_bytes_that_are_not_text() {
        let streams: [(&[u8], &[u8]); 4] = [
            (b"\xef\xbb\xbfa\xff", b"a\xff"),
            (b"\xff\xfe\xe9\0", b"\xc3\xa9"),
            (b"\xff\xfe", b""),
            (b"\xe9\0", b"\xe9\0"),
        ];
        for (saved, plain) in streams {
            let mut read = Vec::new();
            without_mark(saved).read_to_end(&mut read).unwrap();
            assert_eq!(read, plain);
        }
    }
}
