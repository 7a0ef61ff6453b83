//! From scores to a course's marks: the roster, the policy, tokens, the `--out` folder, and exports
//! to an LMS.

mod attendance;
mod changes;
mod code;
mod copies;
pub mod export;
mod files;
mod fixes;
mod folder;
mod groups;
mod headings;
mod merge;
mod names;
mod pages;
mod people;
mod places;
mod policy;
mod renames;
mod repeats;
mod roster;
mod shards;
mod stand_ins;
pub mod tokens;
mod unknown_origins;
mod worksheet;

#[cfg(any(test, fuzzing))]
pub use attendance::fuzz;
pub use code::CodeShelf;
pub use files::{Course, CourseFiles};
pub use fixes::share_fixes;
pub use folder::{OutFolder, Saved, Update, read_results};
pub use shards::{join_shards, shard_of};
pub use stand_ins::Origins;
