//! Reads zip and tar archives into memory. Nothing is ever unpacked onto the disk under a name that a student chose.

use super::listing::{Content, MAX_FILES, is_litter};
use crate::store::Blob;
use crate::support::parallel::lock;
use crate::support::text;
use std::io::{Cursor, Read, Seek};
use std::sync::{Arc, Mutex};

const ENDINGS: [&str; 8] = [
    ".zip", ".tar.gz", ".tgz", ".tar", ".7z", ".rar", ".tar.xz", ".tar.bz2",
];
const TOO_LARGE: &str = "the hand-in is over the limit of 64 MiB";

fn ending(name: &str) -> Option<usize> {
    let lower = name.to_ascii_lowercase();
    // An LMS or a browser may have made it `a.tar-1.gz` or `a.tar (1).gz`.
    let renamed = || {
        lower
            .rfind(".tar")
            .filter(|&at| super::mend::without_suffix(&lower[at..]) == ".tar.gz")
    };
    ENDINGS
        .iter()
        .find(|ending| lower.ends_with(*ending))
        .map(|ending| name.len() - ending.len())
        .or_else(renamed)
}

pub fn is_archive(name: &str) -> bool {
    ending(name).is_some()
}

/// A file's name without its extension, which may be a double one such as `.tar.gz`.
pub fn stem(name: &str) -> &str {
    &name[..ending(name)
        .or(name.rfind('.'))
        .filter(|&at| at > 0)
        .unwrap_or(name.len())]
}

/// All of a stream, which is taken from `room`.
pub fn take(reader: impl Read, room: &mut u64) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    reader
        .take(*room + 1)
        .read_to_end(&mut bytes)
        .map_err(|cause| format!("it is damaged ({cause})"))?;
    *room = room.checked_sub(bytes.len() as u64).ok_or(TOO_LARGE)?;
    Ok(bytes)
}

/// An entry's path with `/` between its parts, or `None` for litter. A path that leads out of the archive is an error.
pub fn clean(name: &str) -> Result<Option<String>, String> {
    let parts: Vec<&str> = name
        .split(['/', '\\'])
        .filter(|part| !part.is_empty() && *part != ".")
        .collect();
    let has_drive = name.as_bytes().get(1) == Some(&b':') && name[2..].starts_with(['/', '\\']);
    if name.starts_with(['/', '\\']) || has_drive || parts.contains(&"..") || name.contains('\0') {
        return Err(format!("the path {} leads out of it", text::clip(name, 80)));
    }
    Ok((!parts.is_empty() && !parts.iter().any(|part| is_litter(part))).then(|| parts.join("/")))
}

/// The files of an archive, whose kind is told from its first bytes.
pub fn unpack(bytes: Vec<u8>, room: &mut u64) -> Result<Vec<(String, Content)>, String> {
    if bytes.starts_with(b"PK") {
        let entries = Zip::open(Cursor::new(bytes))?.entries(MAX_FILES)?;
        entries
            .into_iter()
            .filter(|(_, content)| !matches!(content, Content::Nothing))
            .filter_map(|(name, content)| clean(&name).transpose().map(|name| Ok((name?, content))))
            .collect()
    } else if bytes.starts_with(&[0x1f, 0x8b]) {
        untar(&take(flate2::read::MultiGzDecoder::new(&bytes[..]), room)?)
    } else if bytes.get(257..262) == Some(b"ustar") {
        untar(&take(&bytes[..], room)?)
    } else {
        Err("it is damaged, or is not a zip, tar or tar.gz archive".into())
    }
}

fn untar(bytes: &[u8]) -> Result<Vec<(String, Content)>, String> {
    let damaged = |_| "it is a damaged tar archive".to_owned();
    let (mut files, mut room) = (Vec::new(), bytes.len() as u64);
    for entry in tar::Archive::new(bytes)
        .entries()
        .map_err(damaged)?
        .take(2 * MAX_FILES)
    {
        let entry = entry.map_err(damaged)?;
        let (kind, size) = (entry.header().entry_type(), entry.size());
        match clean(&String::from_utf8_lossy(&entry.path_bytes()))? {
            Some(name) if kind.is_file() || kind.is_gnu_sparse() => {
                let content =
                    Some(take(entry, &mut room)?).filter(|content| content.len() as u64 == size);
                files.push((
                    name,
                    Content::Blob(Blob::new(content.ok_or("it is cut short")?)),
                ));
            }
            Some(name) if kind.is_symlink() || kind.is_hard_link() => {
                files.push((name, Content::Link))
            }
            _ => {}
        }
    }
    Ok(files)
}

trait Seekable: Read + Seek + Send {}

impl<T: Read + Seek + Send> Seekable for T {}

/// An open zip archive, from which entries are read when they are needed.
#[derive(Clone)]
pub struct Zip(Arc<Mutex<zip::ZipArchive<Box<dyn Seekable>>>>);

impl Zip {
    pub fn open(reader: impl Read + Seek + Send + 'static) -> Result<Zip, String> {
        let archive = zip::ZipArchive::new(Box::new(reader) as Box<dyn Seekable>);
        Ok(Zip(Arc::new(Mutex::new(archive.map_err(|cause| {
            format!("it is a damaged zip archive ({cause})")
        })?))))
    }

    /// Each entry under its own name, which is not yet [`clean`].
    pub fn entries(&self, most: usize) -> Result<Vec<(String, Content)>, String> {
        let mut archive = lock(&self.0);
        if archive.len() > most {
            return Err(format!("it has more than {}", text::count(most, "file")));
        }
        let mut files = Vec::new();
        for index in 0..archive.len() {
            let entry = archive
                .by_index_raw(index)
                .map_err(|cause| format!("it is a damaged zip archive ({cause})"))?;
            // Many tools write UTF-8 without saying so. Other names are taken to be in the old DOS code page.
            let decoded = || {
                entry
                    .name()
                    .map(|name| name.to_string())
                    .unwrap_or_default()
            };
            let name =
                std::str::from_utf8(entry.name_raw()).map_or_else(|_| decoded(), String::from);
            let content = match () {
                () if entry.is_dir() => Content::Nothing,
                () if entry.is_symlink() => Content::Link,
                () => Content::Zipped(self.clone(), index),
            };
            files.push((name, content));
        }
        Ok(files)
    }

    pub fn read(&self, index: usize, room: &mut u64) -> Result<Vec<u8>, String> {
        let mut archive = lock(&self.0);
        let entry = archive.by_index(index).map_err(|cause| cause.to_string())?;
        if entry.size() > *room {
            Err(TOO_LARGE.into())
        } else {
            take(entry, room)
        }
    }
}
