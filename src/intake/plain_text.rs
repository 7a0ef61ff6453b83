//! Undoes what Windows editors do to a text file, which some compilers, `make` and `sh` cannot
//! read.

use crate::language::BuiltIn;
use crate::results::Note;
use crate::support::decoding::{self, SavedAs};

/// The file in UTF-8 with plain line ends, and a note if its encoding was changed. Line ends alone
/// get no note, since nearly every file from Windows would have it.
pub fn as_plain_text(name: &str, bytes: Vec<u8>, notes: &mut Vec<Note>) -> Vec<u8> {
    let saved_as = SavedAs::of(&bytes);
    let is_binary = !saved_as.has_mark() && bytes.contains(&0);
    if is_binary {
        return bytes;
    }

    let (bytes, encoding) = match saved_as {
        SavedAs::Utf8WithMark | SavedAs::Utf16 => (decoding::unmarked(&bytes), Some(saved_as)),
        SavedAs::Windows1252 if needs_utf8(name, &bytes) => {
            (decoding::decode(&bytes).into_bytes(), Some(saved_as))
        }
        SavedAs::Windows1252 | SavedAs::Utf8 => (bytes, None),
    };

    let plain = decoding::without_crlf(&bytes);
    if let Some(encoding) = encoding {
        notes.push(Note::ReadAsPlainText {
            name: name.to_owned(),
            encoding,
            had_crlf: plain.len() < bytes.len(),
        });
    }
    plain
}

fn needs_utf8(name: &str, bytes: &[u8]) -> bool {
    BuiltIn::of_file(name).is_some_and(|language| (language.needs_utf8)(bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(name: &str, bytes: &[u8]) -> (Vec<u8>, usize) {
        let mut notes = Vec::new();
        let plain = as_plain_text(name, bytes.to_vec(), &mut notes);
        (plain, notes.len())
    }

    #[test]
    fn marks_and_windows_line_ends_go_with_a_note() {
        assert_eq!(
            read("a.c", b"\xef\xbb\xbfa\xe9\r\n"),
            (b"a\xe9\n".into(), 1)
        );
        assert_eq!(read("a.c", b"\xff\xfea\0\r\0\n\0"), (b"a\n".into(), 1));
    }

    #[test]
    fn windows_line_ends_alone_go_without_a_note() {
        assert_eq!(read("a.c", b"a\r\n"), (b"a\n".into(), 0));
    }

    #[test]
    fn only_a_language_that_needs_it_is_made_utf8() {
        assert_eq!(read("A.java", b"caf\xe9"), ("café".into(), 1));
        assert_eq!(read("a.c", b"caf\xe9"), (b"caf\xe9".into(), 0));
    }

    #[test]
    fn a_binary_file_is_left_alone() {
        assert_eq!(read("a.dat", b"\0\r\n"), (b"\0\r\n".into(), 0));
    }
}
