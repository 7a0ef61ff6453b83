//! Charts a program's machine code by its debugging information.
//!
//! The map is what `meter.c` reads: where the code starts, as a distance from the meter, and how
//! many cells follow; then the chart's number for each cell of four bytes of code.

use crate::language::plan::{Chart, Escape, Metered};
use crate::results::Location;
use crate::store::Files;
use crate::support::error::{Context, Error, Result};
use crate::support::text;
use addr2line::gimli::{self, Dwarf, EndianSlice, NativeEndian};
use elf::ElfBytes;
use elf::abi::STT_FUNC;
use elf::endian::AnyEndian;
use std::collections::HashMap;
use std::ops::Range;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

/// What the compilers call in each block.
const HOOK: &str = "__sanitizer_cov_trace_pc";
/// No call instruction is shorter, so each has a cell that starts inside it.
const CELL: u64 = 4;

type Elf<'a> = ElfBytes<'a, AnyEndian>;
type Reader<'a> = EndianSlice<'a, NativeEndian>;
type Failure = Box<dyn std::error::Error>;

pub fn chart(program: &Metered, files: &Files) -> Result<Result<Chart, Escape>> {
    let Some(binary) = files.get(&program.binary) else {
        return Err(Error::Grader("the build made no program to count".into()));
    };
    chart_binary(program, &binary.bytes()?).or_grader("find the lines of a counted program")
}

fn chart_binary(program: &Metered, bytes: &[u8]) -> Result<Result<Chart, Escape>, Failure> {
    let elf = Elf::minimal_parse(bytes)?;
    let hook = match hook_address(&elf)? {
        Ok(address) => address,
        Err(escape) => return Ok(Err(escape)),
    };

    let dwarf = Arc::new(Dwarf::load(|id| section(&elf, id.name()))?);
    let units = own_units(&dwarf)?;
    let ranges = || units.iter().flat_map(|unit| &unit.code);
    let start = ranges().map(|code| code.start).min().ok_or("it has none")? / CELL * CELL;
    let end = ranges().map(|code| code.end).max().unwrap_or(start);
    if end - start > bytes.len() as u64 {
        return Err("they lie outside the program".into());
    }

    let mut charter = Charter {
        program,
        lookup: addr2line::Context::from_arc_dwarf(dwarf)?,
        start,
        cells: vec![Chart::LIBRARY; (end - start).div_ceil(CELL) as usize],
        chart: Chart::default(),
        numbers: HashMap::new(),
    };
    for unit in &units {
        charter.add(unit)?;
    }
    Ok(Ok(charter.finish(hook)))
}

/// LLVM leaves out any function whose name looks like a part of its own runtime.
fn hook_address(elf: &Elf) -> Result<Result<u64, Escape>, Failure> {
    let (symbols, names) = elf.symbol_table()?.ok_or("it is stripped of its symbols")?;
    let mut hook = None;
    for symbol in symbols
        .iter()
        .filter(|it| it.st_symtype() == STT_FUNC && !it.is_undefined())
    {
        let name = String::from_utf8_lossy(names.get_raw(symbol.st_name as usize)?);
        if name == HOOK && hook.is_none() {
            hook = Some(symbol.st_value);
        } else if name.strip_suffix(".cold") == Some(HOOK) {
            // gcc splits off the part of the meter that seldom runs.
        } else if name.starts_with("__sanitizer_") || name.contains(".module_ctor") {
            return Ok(Err(Escape(text::clip(&*name, 60))));
        }
    }
    Ok(Ok(hook.ok_or("it has no meter")?))
}

fn section<'a>(elf: &Elf<'a>, name: &str) -> Result<Reader<'a>, Failure> {
    let bytes = match elf.section_header_by_name(name)? {
        Some(header) => elf.section_data(&header)?.0,
        None => &[],
    };
    Ok(EndianSlice::new(bytes, NativeEndian))
}

/// What one run of the compiler made.
struct Unit {
    /// Where it ran.
    folder: PathBuf,
    code: Vec<Range<u64>>,
}

/// Rust's library brings many more, which were compiled without the count.
fn own_units(dwarf: &Dwarf<Reader>) -> gimli::Result<Vec<Unit>> {
    let mut units = Vec::new();
    let mut headers = dwarf.units();
    while let Some(header) = headers.next()? {
        let unit = dwarf.unit(header)?;
        let folder = unit.comp_dir.map(|it| it.to_string_lossy());
        let folder = PathBuf::from(&*folder.unwrap_or_default());
        if folder.starts_with("/rustc") || folder.starts_with("/rust/deps") {
            continue;
        }

        let mut code = Vec::new();
        let mut ranges = dwarf.unit_ranges(&unit)?;
        while let Some(range) = ranges.next()? {
            // The linker puts at 0 the functions that it has dropped.
            if range.begin > 0 && range.begin < range.end {
                code.push(range.begin..range.end);
            }
        }
        units.push(Unit { folder, code });
    }
    Ok(units)
}

struct Charter<'a> {
    program: &'a Metered,
    lookup: addr2line::Context<Reader<'a>>,
    /// The address of the first cell.
    start: u64,
    cells: Vec<u32>,
    chart: Chart,
    numbers: HashMap<Location, u32>,
}

/// Whose a piece of code is.
enum Owner {
    Library,
    Probe,
    Student(Location),
}

impl Charter<'_> {
    fn add(&mut self, unit: &Unit) -> gimli::Result<()> {
        for code in &unit.code {
            let mut rows = Vec::new();
            for (address, len, _) in self.lookup.find_location_range(code.start, code.end)? {
                rows.push(address.max(code.start)..address.saturating_add(len).min(code.end));
            }

            let mut last_line = 1;
            for row in rows.into_iter().filter(|row| !row.is_empty()) {
                let number = match self.owner_at(row.start, &unit.folder)? {
                    Owner::Library => Chart::LIBRARY,
                    Owner::Probe => Chart::PROBE,
                    Owner::Student(mut place) => {
                        // What a compiler adds by itself has no line.
                        if place.line == 0 {
                            place.line = last_line;
                        }
                        last_line = place.line;
                        self.number_of(place)
                    }
                };
                let cell = |address: u64| (address - self.start).div_ceil(CELL) as usize;
                let cells = cell(row.start)..cell(row.end);
                self.cells[cells].fill(number);
            }
        }
        Ok(())
    }

    /// A library's function that was inlined belongs to whoever called it.
    fn owner_at(&self, address: u64, folder: &Path) -> gimli::Result<Owner> {
        let mut frames = self.lookup.find_frames(address).skip_all_loads()?;
        while let Some(frame) = frames.next()? {
            let Some(place) = frame.location else {
                continue;
            };
            let Some(file) = place.file.and_then(|path| name_in(folder, path)) else {
                continue;
            };
            if self.program.students.contains(&file) {
                let line = place.line.unwrap_or(0);
                return Ok(Owner::Student(Location { file, line }));
            }
            if self.program.probes.contains(&file) {
                return Ok(Owner::Probe);
            }
        }
        Ok(Owner::Library)
    }

    fn number_of(&mut self, place: Location) -> u32 {
        let known = self.numbers.entry(place);
        *known.or_insert_with_key(|place| self.chart.add(place.clone()))
    }

    fn finish(self, hook: u64) -> Chart {
        let header = [self.start.wrapping_sub(hook), self.cells.len() as u64];
        let mut map = header.map(u64::to_ne_bytes).concat();
        map.extend(self.cells.into_iter().flat_map(u32::to_ne_bytes));
        Chart { map, ..self.chart }
    }
}

/// The name of a file in the build's folder, however an `#include` spelt the way to it.
fn name_in(folder: &Path, path: &str) -> Option<String> {
    let mut plain = PathBuf::new();
    for part in folder.join(path).components() {
        match part {
            Component::ParentDir => _ = plain.pop(),
            Component::CurDir => {}
            _ => plain.push(part),
        }
    }
    Some(plain.strip_prefix(folder).ok()?.to_str()?.to_owned())
}
