//! Checks that a fairmark binary will start on Ubuntu 22.04, which is Gradescope's base and a common WSL.

use crate::store::Blob;
use crate::support::error::{Context, Error, Result};
use elf::endian::AnyEndian;
use elf::gnu_symver::VerNeedIterator;
use elf::{ElfBytes, abi};
use std::path::Path;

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

/// The binary at `path`, or else the running one.
pub fn portable_binary(path: Option<&Path>) -> Result<Blob> {
    let path = path
        .map_or_else(std::env::current_exe, |path| Ok(path.to_owned()))
        .or_grader("find the running binary")?;
    let bytes = crate::support::files::read_bounded(&path, 1 << 30)?;
    match obstacle(&bytes).unwrap_or(Some("it is not a Linux program".into())) {
        None => Ok(Blob::new(bytes)),
        Some(why) => Err(Error::in_file(
            &path,
            format!(
                "this binary would not run on Ubuntu 22.04: {why}. Build fairmark on that system or for x86_64-unknown-linux-musl, and name the result with --binary"
            ),
        )),
    }
}

fn obstacle(bytes: &[u8]) -> Result<Option<String>, elf::ParseError> {
    let file = ElfBytes::<AnyEndian>::minimal_parse(bytes)?;
    if file.ehdr.e_machine != abi::EM_X86_64 {
        return Ok(Some("it is not for x86-64".into()));
    }
    let loader = file.segments().and_then(|segments| {
        segments
            .iter()
            .find(|segment| segment.p_type == abi::PT_INTERP)
    });
    let Some(loader) = loader else {
        return Ok(None);
    };
    if file.segment_data(&loader)? != LOADER {
        return Ok(Some("it needs a loader that is not there".into()));
    }
    let Some((_, names)) = file.dynamic_symbol_table()? else {
        return Ok(Some("it does not say what it needs".into()));
    };
    for entry in file
        .dynamic()?
        .iter()
        .flat_map(|table| table.iter())
        .filter(|entry| entry.d_tag == abi::DT_NEEDED)
    {
        let library = names.get(entry.d_val() as usize)?;
        if !LIBRARIES.contains(&library) {
            return Ok(Some(format!("it needs the library {library}")));
        }
    }
    for section in file
        .section_headers()
        .iter()
        .flat_map(|table| table.iter())
        .filter(|section| section.sh_type == abi::SHT_GNU_VERNEED)
    {
        let needs = VerNeedIterator::new(
            file.ehdr.endianness,
            file.ehdr.class,
            section.sh_info.into(),
            0,
            file.section_data(&section)?.0,
        );
        for version in needs.flat_map(|(_, versions)| versions) {
            let name = names.get(version.vna_name as usize)?;
            let numbers = name
                .strip_prefix("GLIBC_")
                .map(|rest| rest.split('.').map(|part| part.parse().unwrap_or(u32::MAX)));
            if numbers.is_some_and(|numbers| numbers.gt(NEWEST_GLIBC)) {
                return Ok(Some(format!("it needs {name}, and that system has 2.35")));
            }
        }
    }
    Ok(None)
}
