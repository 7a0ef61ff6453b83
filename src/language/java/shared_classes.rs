//! Lets `javac` start from an archive of its own classes, which it would otherwise load one by one.

use super::jvm::javac_of_ours;
use crate::language::plan::{Shortcut, Sources};
use crate::store::{Blob, Files};

const ARCHIVE: &str = ".fairmark-javac.jsa";

/// The archive holds the classes that it takes to compile this.
const SAMPLE: (&str, &str) = ("Probe.java", include_str!("Probe.java"));

pub fn shortcut(sources: &Sources) -> Box<Shortcut> {
    let dump = format!("-J-XX:ArchiveClassesAtExit={ARCHIVE}");
    let (places, arguments) = (["-sourcepath", ".", "-d", "."], vec![dump, SAMPLE.0.into()]);
    let files = Files::from([(SAMPLE.0.into(), Blob::new(SAMPLE.1))]);
    Box::new(Shortcut {
        preparation: javac_of_ours(sources, &places, arguments, files, ARCHIVE),
        // One archive serves every assignment for as long as the cache keeps it.
        pays_from: 2,
        arguments: vec![format!("-J-XX:SharedArchiveFile={ARCHIVE}")],
    })
}
