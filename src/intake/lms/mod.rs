//! The download formats of learning management systems, each told from the names in it.

mod canvas;
mod coursys;
mod gradescope;
mod moodle;

use super::HandIn;
use super::class::Level;
use super::listing::{self, Content};

use crate::language::Track;

/// `None` if the level is not of this format. Otherwise it takes out of the level all that it has understood.
type Reader = fn(&mut Level, &[Track]) -> Result<Option<Vec<HandIn>>, String>;

pub const ALL: [(&str, Reader); 4] = [
    ("Gradescope", gradescope::read),
    ("CourSys", coursys::read),
    ("Moodle", moodle::read),
    ("Canvas", canvas::read),
];

/// A file that the system itself put in the download.
fn index_file(level: &Level, name: &str) -> Result<Option<Vec<u8>>, String> {
    level
        .file(name)
        .map(|content| listing::read(name, content, &mut listing::MAX_BYTES.clone()))
        .transpose()
}

/// Adds parts to the hand-in of this id, which `new` makes if it is the first of them.
fn add_to(
    hand_ins: &mut std::collections::BTreeMap<String, HandIn>,
    id: &str,
    parts: Vec<(String, Content)>,
    new: impl FnOnce(&mut HandIn),
) {
    let hand_in = hand_ins.entry(id.to_owned()).or_insert_with(|| {
        let mut hand_in = HandIn::new(id, Vec::new());
        new(&mut hand_in);
        hand_in
    });
    hand_in.parts.extend(parts);
}
