//! Finds the hand-ins of a class that are more alike than the class's own spread explains. What it
//! finds are leads for staff, and no mark rests on them.

mod comparison;
mod dead_code;
mod entrant;
mod fingerprint;
mod folder;
mod matches;
mod pages;
mod scores;
mod spread;
mod text;
mod tokens;

pub use comparison::Comparison;
pub use entrant::Entrant;
pub use folder::SimilarFolder;
pub use pages::{class_part, pair_part};
pub use text::{write_json, write_text};
