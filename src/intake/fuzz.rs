//! Uploads, and the names in archives and downloads, as targets for fuzzing.

use super::class::Splitter;
use super::content::{Content, Part};
use super::hand_in::HandIn;
use super::level::Level;
use super::lms::Clues;
use super::paths::clean;
use super::select::open;
use crate::language::{Language, Track};
use crate::store::{Blob, Files};
use crate::support::files::stays_inside;
use crate::support::text::is_invisible;
use std::collections::HashSet;
use std::sync::Arc;

fn track() -> Arc<Track> {
    Arc::new(Track {
        files: vec!["p.c".into()],
        optional: vec!["*.h".into()],
        ..Track::empty(Language::named("c"))
    })
}

/// The bytes are a file that a student sends, under each name that changes how it is read.
pub fn upload(bytes: &[u8]) {
    let track = track();
    for name in ["p.c", "a.zip", "a.tar", "a.tar.gz", "p.c.xz", "p.c.bz2"] {
        let files = Files::from([(name.to_owned(), Blob::new(bytes))]);
        match open(
            &HandIn::of_files("ada", &files),
            std::slice::from_ref(&track),
        ) {
            Ok(work) => assert_are_handed_in(&work.files, &track),
            Err(why) => assert!(!why.contains(|c| c != '\n' && is_invisible(c)), "{why:?}"),
        }
    }
}

fn assert_are_handed_in(files: &Files, track: &Track) {
    for name in files.keys() {
        assert!(stays_inside(name) && track.is_handed_in(name), "{name:?}");
    }
}

pub fn names(bytes: &[u8]) {
    let track = track();
    let tracks = std::slice::from_ref(&track);
    let splitter = Splitter {
        clues: &Clues::without_roster(tracks),
        is_zip: true,
    };
    let parts = parts(&String::from_utf8_lossy(bytes));
    let Ok(class) = Level::of(&parts).and_then(|level| splitter.split(level, 0)) else {
        return;
    };

    let mut ids = HashSet::new();
    for hand_in in &class.hand_ins {
        assert!(ids.insert(&hand_in.id), "two hand-ins have one id");
        if let Ok(work) = open(hand_in, tracks) {
            assert_are_handed_in(&work.files, &track);
        }
    }
}

/// Each line is a file's name, and the first file holds all the other lines.
fn parts(text: &str) -> Vec<Part> {
    let mut content = text.split_once('\n').map_or("", |(_, rest)| rest);
    let mut parts = Vec::new();
    for line in text.lines() {
        if let Ok(Some(name)) = clean(line) {
            assert!(stays_inside(&name), "{name:?}");
            parts.push(Part::new(name, Content::Blob(Blob::new(content))));
            content = "";
        }
    }
    parts
}
