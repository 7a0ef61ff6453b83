//! From scores to a course's marks: the roster, the policy, tokens, the `--out` folder, and exports
//! to an LMS.

mod attendance;
mod changes;
pub mod export;
mod files;
mod folder;
mod groups;
mod headings;
mod merge;
mod names;
mod people;
mod policy;
mod repeats;
mod roster;
mod shards;
pub mod tokens;
mod worksheet;

#[cfg(any(test, fuzzing))]
pub use attendance::fuzz;
pub use files::{Course, CourseFiles};
pub use folder::{OutFolder, Saved, read_results};
pub use shards::{join_shards, shard_of};
