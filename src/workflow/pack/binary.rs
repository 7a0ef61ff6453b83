//! Checks that a fairmark binary will start on Ubuntu 22.04, which is Gradescope's base and a
//! common WSL.

use crate::store::Blob;
use crate::support::error::{Context, Error, Result};
use crate::support::files::read_bounded;
use elf::endian::AnyEndian;
use elf::gnu_symver::VerNeedIterator;
use elf::string_table::StringTable;
use elf::{ElfBytes, ParseError, abi};
use std::path::Path;

const MAX_BYTES: u64 = 1 << 30;

const NEWEST_GLIBC: [u32; 2] = [2, 35];
const LOADER: &[u8] = b"/lib64/ld-linux-x86-64.so.2\0";
const LIBRARIES: [&str; 8] = [
    "libc.so.6",
    "libm.so.6",
    "libgcc_s.so.1",
    "libpthread.so.0",
    "libdl.so.2",
    "librt.so.1",
    "libutil.so.1",
    "ld-linux-x86-64.so.2",
];

type Elf<'a> = ElfBytes<'a, AnyEndian>;

/// The binary at `path`, or else the running one.
pub fn portable_binary(path: Option<&Path>) -> Result<Blob> {
    let path = match path {
        Some(path) => path.to_owned(),
        None => std::env::current_exe().or_grader("find the running binary")?,
    };
    let bytes = read_bounded(&path, MAX_BYTES)?;

    let why = match obstacle(&bytes) {
        Ok(None) => return Ok(Blob::new(bytes)),
        Ok(Some(why)) => why,
        Err(_) => "it is not a Linux program".into(),
    };
    let problem = format!(
        "this binary would not run on Ubuntu 22.04: {why}. Build fairmark on that system or for \
         x86_64-unknown-linux-musl, and name the result with --binary"
    );
    Err(Error::in_file(&path, problem))
}

/// Why the program would not start there, if it would not.
fn obstacle(bytes: &[u8]) -> Result<Option<String>, ParseError> {
    let file = Elf::minimal_parse(bytes)?;
    if file.ehdr.e_machine != abi::EM_X86_64 {
        return Ok(Some("it is not for x86-64".into()));
    }

    let mut segments = file.segments().into_iter().flatten();
    let Some(loader) = segments.find(|segment| segment.p_type == abi::PT_INTERP) else {
        // It is linked statically.
        return Ok(None);
    };
    if file.segment_data(&loader)? != LOADER {
        return Ok(Some("it needs a loader that is not there".into()));
    }

    let Some((_, names)) = file.dynamic_symbol_table()? else {
        return Ok(Some("it does not say what it needs".into()));
    };
    if let Some(library) = absent_library(&file, &names)? {
        return Ok(Some(format!("it needs the library {library}")));
    }
    let version = absent_glibc_version(&file, &names)?;
    Ok(version.map(|version| format!("it needs {version}, and that system has 2.35")))
}

fn absent_library<'a>(file: &Elf, names: &StringTable<'a>) -> Result<Option<&'a str>, ParseError> {
    for entry in file.dynamic()?.into_iter().flatten() {
        if entry.d_tag != abi::DT_NEEDED {
            continue;
        }
        let library = names.get(entry.d_val() as usize)?;
        if !LIBRARIES.contains(&library) {
            return Ok(Some(library));
        }
    }
    Ok(None)
}

fn absent_glibc_version<'a>(
    file: &Elf,
    names: &StringTable<'a>,
) -> Result<Option<&'a str>, ParseError> {
    for section in file.section_headers().into_iter().flatten() {
        if section.sh_type != abi::SHT_GNU_VERNEED {
            continue;
        }

        let (data, _) = file.section_data(&section)?;
        let count = section.sh_info.into();
        let needs = VerNeedIterator::new(file.ehdr.endianness, file.ehdr.class, count, 0, data);
        for version in needs.flat_map(|(_, versions)| versions) {
            let name = names.get(version.vna_name as usize)?;
            if is_too_new(name) {
                return Ok(Some(name));
            }
        }
    }
    Ok(None)
}

/// A version that is no number, such as `GLIBC_ABI_DT_RELR`, counts as too new.
fn is_too_new(version: &str) -> bool {
    let Some(numbers) = version.strip_prefix("GLIBC_") else {
        return false;
    };
    let numbers = numbers
        .split('.')
        .map(|part| part.parse().unwrap_or(u32::MAX));
    numbers.gt(NEWEST_GLIBC)
}

#[cfg(test)]
mod tests {
    use super::is_too_new;

    #[test]
    fn versions_of_glibc_are_compared_as_numbers() {
        for old_enough in ["GLIBC_2.4", "GLIBC_2.2.5", "GLIBC_2.35", "GCC_12.0.0"] {
            assert!(!is_too_new(old_enough), "{old_enough}");
        }
        for too_new in ["GLIBC_2.36", "GLIBC_3.0", "GLIBC_ABI_DT_RELR"] {
            assert!(is_too_new(too_new), "{too_new}");
        }
    }
}
