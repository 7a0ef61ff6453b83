//! The names in archives and downloads, as a target for fuzzing.

use super::class::Splitter;
use super::content::{Content, Part};
use super::level::Level;
use super::lms::Clues;
use super::paths::clean;
use super::select::open;
use crate::language::{Language, Track};
use crate::store::Blob;
use crate::support::files::stays_inside;
use std::collections::HashSet;
use std::sync::Arc;

pub fn names(bytes: &[u8]) {
    let track = Arc::new(Track {
        files: vec!["p.c".into()],
        optional: vec!["*.h".into()],
        ..Track::empty(Language::named("c"))
    });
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
        let Ok(work) = open(hand_in, tracks) else {
            continue;
        };
        for name in work.files.keys() {
            assert!(stays_inside(name) && track.is_handed_in(name), "{name:?}");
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
