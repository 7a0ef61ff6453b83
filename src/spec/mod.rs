//! Reads `spec.toml` into a valid model that remembers where each value stood. Each kind of check
//! reads its own keys later.

mod at;
mod check;
mod dependencies;
mod dot_files;
mod file;
mod folder;
mod grid;
mod language;
mod limits;
mod outline;
mod rubric;
mod source;
mod table;
mod test;
mod tokens;
mod wording;
mod work;

pub use at::{At, Span, plain};
pub use check::{COMMON_KEYS, CheckSpec, CheckTable};
pub use file::{Spec, SpecTable};
pub use folder::read_folder;
pub use grid::{Grid, draw};
pub use outline::Outline;
pub use source::Source;
pub use table::Table;
pub use tokens::Tokens;
pub use wording::Wording;
pub use work::WorkLimit;
