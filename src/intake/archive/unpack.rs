//! Unpacks one file, by the format that its first bytes show.

use super::failure::Failure;
use super::format::Format;
use super::tar::untar;
use crate::intake::content::{Content, Entries, Part, parts_of_zip};
use crate::intake::limits::{Budget, MAX_BYTES, TOO_LARGE};
use crate::intake::paths::{clean, is_archive, without_compression};
use crate::intake::spool::{Spool, Spooled};
use crate::intake::zip::Zip;
use bzip2::read::MultiBzDecoder;
use flate2::read::MultiGzDecoder;
use lzma_rust2::XzReader;
use std::io::{self, BufReader, Read};

/// Twice what `xz -9` needs.
const MAX_XZ_MEMORY_KIB: u32 = 128 << 10;

pub enum Unpacked {
    /// The files of an archive, by their paths in it.
    Files(Vec<Part>),
    /// What `sum.c.gz` holds, under the path `sum.c`.
    OneFile(Part),
}

pub fn unpack(file: &Part, spool: &mut Spool, budget: &mut Budget) -> Result<Unpacked, Failure> {
    let start = file.content.start(Format::START);
    let Some(format) = Format::of(&start.map_err(Failure::Unreadable)?) else {
        let why = "it is damaged, or is not a zip or tar archive";
        return Err(Failure::Unreadable(why.into()));
    };

    let packed = BufReader::new(spooled(&file.content, spool, budget)?);
    let stream: Box<dyn Read> = match format {
        Format::Zip => return unzip(packed, budget).map(Unpacked::Files),
        Format::Tar => Box::new(packed),
        Format::Gzip => Box::new(MultiGzDecoder::new(packed)),
        Format::Bzip2 => Box::new(MultiBzDecoder::new(packed)),
        Format::Xz => Box::new(XzReader::new_mem_limit(packed, true, MAX_XZ_MEMORY_KIB)),
        Format::Foreign(name) => {
            return Err(Failure::Unreadable(format!(
                "it is in the {name} format, which fairmark does not read. \
                 Unpack it, and hand in the files or a zip of them"
            )));
        }
    };
    tar_or_one_file(&file.path, stream, spool, budget)
}

/// A zip must be read out of order, which the stream from another archive does not allow.
fn spooled(content: &Content, spool: &mut Spool, budget: &mut Budget) -> Result<Spooled, Failure> {
    if let Content::Spooled(file) = content {
        return Ok(file.clone());
    }

    let size = content.size();
    budget.unpack(size).map_err(Failure::Refused)?;
    let added = content.stream(|stream| spool.add(stream.take(size + 1)));
    Ok(added.map_err(Failure::Unreadable)??)
}

fn unzip(packed: BufReader<Spooled>, budget: &mut Budget) -> Result<Vec<Part>, Failure> {
    let zip = Zip::open(packed).map_err(Failure::Unreadable)?;
    budget
        .count_entries(zip.entry_count())
        .map_err(Failure::Refused)?;

    let mut files = Entries::default();
    for part in parts_of_zip(&zip).map_err(Failure::Unreadable)? {
        if matches!(part.content, Content::FolderMark) {
            continue;
        }
        if let Some(path) = clean(&part.path).map_err(Failure::Refused)? {
            budget.keep(path.len() as u64).map_err(Failure::Refused)?;
            files.add(path, part.content);
        }
    }
    Ok(files.into_parts())
}

/// `stream` is what the file at `path` holds, with any compression undone.
fn tar_or_one_file(
    path: &str,
    mut stream: impl Read,
    spool: &mut Spool,
    budget: &mut Budget,
) -> Result<Unpacked, Failure> {
    let mut start = Vec::new();
    let mut first_bytes = stream.by_ref().take(Format::START);
    first_bytes.read_to_end(&mut start).map_err(damaged)?;
    let stream = start.as_slice().chain(stream);

    // The oldest tar archives have no signature, so the name may have to tell.
    let format = Format::of(&start);
    let is_tar = format == Some(Format::Tar) || (format.is_none() && is_archive(path));
    if is_tar {
        return Ok(Unpacked::Files(untar(stream, spool, budget)?.into_parts()));
    }

    let file = spool.add(stream.take(MAX_BYTES + 1))?;
    if file.size() > MAX_BYTES {
        return Err(Failure::Refused(TOO_LARGE.into()));
    }
    budget.unpack(file.size()).map_err(Failure::Refused)?;

    let path = without_compression(path);
    Ok(Unpacked::OneFile(Part::new(path, Content::Spooled(file))))
}

fn damaged(cause: io::Error) -> Failure {
    Failure::Unreadable(format!("it is damaged ({cause})"))
}
