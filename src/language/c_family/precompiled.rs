//! Precompiles the system headers that a C++ source begins with.

use super::{preamble, sanitizer};
use crate::language::plan::{Shortcut, Sources, StepKind, words};
use crate::store::{Blob, Files};

const PREAMBLE: &str = ".fairmark-preamble.hpp";
const SLOW_FOLDERS: [&str; 4] = ["bits/", "catch2/", "gtest/", "gmock/"];

/// Only for g++, whose precompiled headers can be moved, and only where no flag can change what an
/// include means.
pub fn shortcut(
    sources: &Sources,
    name: &str,
    files: &Files,
    flags: &[String],
) -> Option<Shortcut> {
    let is_gcc =
        sources.tools.about.contains("Free Software Foundation") && sources.tools.main.len() == 1;
    let is_cpp = [".cpp", ".cc", ".cxx"]
        .iter()
        .any(|ending| name.ends_with(ending));
    if !is_gcc || !is_cpp || !flags.iter().all(|flag| leaves_includes_alone(flag)) {
        return None;
    }

    let headers = preamble::leading_includes(name, |name| files.get(name)?.text().ok());
    if !headers.iter().any(|header| is_slow_to_read(header)) {
        return None;
    }

    let text: String = headers
        .iter()
        .map(|header| format!("#include <{header}>\n"))
        .collect();
    let preparation = sources.step(
        StepKind::Compile,
        words![sources.tools.main, flags, ["-x", "c++-header", PREAMBLE]],
        Files::from([(PREAMBLE.into(), Blob::new(text))]),
        Vec::new(),
        &[PREAMBLE, &format!("{PREAMBLE}.gch")],
    );
    Some(Shortcut {
        preparation,
        pays_from: 4,
        arguments: words![["-include", PREAMBLE]],
    })
}

fn leaves_includes_alone(flag: &str) -> bool {
    let harmless = [
        "-std=",
        "-O",
        "-W",
        "-w",
        "-g",
        "-f",
        "-pedantic",
        "-pthread",
        "-iquote",
        "-idirafter",
        "-isystem/",
        "-D",
    ];
    let is_harmless = harmless.iter().any(|start| flag.starts_with(start));
    (is_harmless && !flag.starts_with("-Wp,")) || sanitizer::is_against_an_attribute(flag)
}

/// The C headers, such as `stdio.h` and `cstdio`, are too quick to read for precompiling to pay.
fn is_slow_to_read(header: &str) -> bool {
    let is_from_c = header.contains('.') || header.starts_with('c');
    !is_from_c || SLOW_FOLDERS.iter().any(|folder| header.starts_with(folder))
}
