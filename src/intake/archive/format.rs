//! The formats of archives and compressed files, each told from its first bytes.

use std::fmt::{self, Display};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Zip,
    Tar,
    Gzip,
    Bzip2,
    Xz,
    /// One that is known only by this name, and is not read.
    Foreign(&'static str),
}

const SIGNATURES: [(&[u8], Format); 16] = [
    (b"PK\x03\x04", Format::Zip),
    (b"PK\x05\x06", Format::Zip),
    (b"PK\x07\x08", Format::Zip),
    (b"PK00PK", Format::Zip),
    (b"\x1f\x8b", Format::Gzip),
    (b"\xfd7zXZ\0", Format::Xz),
    (b"7z\xbc\xaf\x27\x1c", Format::Foreign("7z")),
    (b"Rar!\x1a\x07", Format::Foreign("RAR")),
    (b"\x28\xb5\x2f\xfd", Format::Foreign("Zstandard (zstd)")),
    (b"\x5d\0\0", Format::Foreign("LZMA")),
    (b"LZIP\x01", Format::Foreign("lzip")),
    (b"\x04\x22\x4d\x18", Format::Foreign("LZ4")),
    (b"\x1f\x9d", Format::Foreign("compress (.Z)")),
    (b"MSCF\0\0\0\0", Format::Foreign("Cabinet")),
    (b"# v2 git bundle\n", Format::Foreign("git bundle")),
    (b"# v3 git bundle\n", Format::Foreign("git bundle")),
];

impl Format {
    /// How many bytes it takes to tell.
    pub const START: u64 = 512;

    pub fn of(start: &[u8]) -> Option<Format> {
        for (signature, format) in SIGNATURES {
            if start.starts_with(signature) {
                return Some(format);
            }
        }

        // These two signatures are plain letters, so the bytes near them must fit as well.
        if start.starts_with(b"BZh") && start.get(4..10) == Some(b"1AY&SY") {
            return Some(Format::Bzip2);
        }
        if start.get(257..262) == Some(b"ustar") && start.contains(&0) {
            return Some(Format::Tar);
        }
        None
    }
}

impl Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Format::Zip => "zip",
            Format::Tar => "tar",
            Format::Gzip => "gzip",
            Format::Bzip2 => "bzip2",
            Format::Xz => "xz",
            Format::Foreign(name) => name,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn source_text_is_no_archive_whatever_its_letters() {
        let mustard = format!("{}mustard", " ".repeat(256));
        for text in ["PK = 3", "BZh = 9", "", &mustard] {
            assert_eq!(Format::of(text.as_bytes()), None, "{text}");
        }
        assert_eq!(Format::of(b"BZh91AY&SY"), Some(Format::Bzip2));
    }
}
