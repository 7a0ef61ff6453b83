//! The options with which `java` and `javac` are started.

use crate::language::plan::{Program, Sources, Step, StepKind, words};
use crate::store::Files;
use crate::support::units::Size;
use std::path::Path;

/// The same threads on every machine, no files outside the work folder, and no warning of the JVM's
/// own on stdout.
const JVM_OPTIONS: [&str; 7] = [
    "-XX:+UseSerialGC",
    "-XX:ActiveProcessorCount=1",
    "-XX:-UsePerfData",
    "-Djava.io.tmpdir=.",
    "-XX:+DisplayVMOutputToStderr",
    "-Xlog:disable",
    "-Xlog:all=warning:stderr",
];

/// Without a country, money is printed as `¤1.50`. A spec's own `-D` flags come later, and win.
pub const LOCALE: [&str; 2] = ["-Duser.language=en", "-Duser.country=US"];

/// The start of a command. The spec's flags follow the `places`, and so have the last word.
pub fn javac(sources: &Sources, places: &[&str]) -> Vec<String> {
    let mut flags = sources.program.flags.clone();
    flags.retain(|flag| !is_property(flag));

    let javac = Path::new(&sources.tools.main[0]).with_file_name("javac");
    words![
        [javac.display()],
        JVM_OPTIONS.map(|option| format!("-J{option}")),
        ["-J-XX:TieredStopAtLevel=1"],
        ["-encoding", "UTF-8", "-proc:none", "-nowarn"],
        places,
        flags,
    ]
}

/// A step that compiles code of fairmark's own, with none of the spec's flags. `arguments` follow
/// the `places`.
pub fn javac_of_ours(
    sources: &Sources,
    places: &[&str],
    arguments: Vec<String>,
    files: Files,
    makes: &str,
) -> Step {
    let (mut plain, no_flags) = (sources.clone(), Program::default());
    plain.program = &no_flags;
    plain.students.clear();

    let command = words![javac(&plain, places), arguments];
    plain.step(StepKind::Compile, command, files, Vec::new(), &[makes])
}

pub fn runtime_options(memory_limit: Size) -> Vec<String> {
    let heap = (memory_limit.0 / 4 * 3).max(8 << 20);
    words![
        JVM_OPTIONS,
        LOCALE,
        // A small young generation lets one array fill most of the heap.
        ["-Xms8m", &format!("-Xmx{heap}"), "-XX:NewRatio=8"],
        ["-Xss8m", "-Dfile.encoding=UTF-8"],
    ]
}

pub fn is_property(flag: &str) -> bool {
    flag.starts_with("-D")
}

/// The spec's flags that are meant for `java`, and not for `javac`.
pub fn properties<'a>(sources: &'a Sources) -> Vec<&'a String> {
    let flags = sources.program.flags.iter();
    flags.filter(|flag| is_property(flag)).collect()
}
