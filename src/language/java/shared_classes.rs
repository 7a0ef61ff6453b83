//! Lets `javac` start from an archive of its own classes, which it would otherwise load one by one.

use super::jvm::javac;
use crate::language::plan::{Program, Shortcut, Sources, StepKind, words};
use crate::store::{Blob, Files};

const ARCHIVE: &str = ".fairmark-javac.jsa";

/// The archive holds the classes that it takes to compile this.
const SAMPLE: (&str, &str) = ("Probe.java", include_str!("Probe.java"));

pub fn shortcut(sources: &Sources) -> Box<Shortcut> {
    let (mut plain, no_flags) = (sources.clone(), Program::default());
    plain.program = &no_flags;
    plain.students.clear();

    let dump = format!("-J-XX:ArchiveClassesAtExit={ARCHIVE}");
    let command = words![
        javac(&plain, &["-sourcepath", ".", "-d", "."]),
        [&dump, SAMPLE.0]
    ];
    let files = Files::from([(SAMPLE.0.into(), Blob::new(SAMPLE.1))]);
    Box::new(Shortcut {
        preparation: plain.step(StepKind::Compile, command, files, Vec::new(), &[ARCHIVE]),
        // One archive serves every assignment for as long as the cache keeps it.
        pays_from: 2,
        arguments: vec![format!("-J-XX:SharedArchiveFile={ARCHIVE}")],
    })
}
