//! From scores to a course's marks: the roster, the policy, hand marks, tokens, the `--out`
//! folder, exports to an LMS, and the term.

mod attendance;
mod changes;
mod code;
mod commits;
mod copies;
mod enrolment;
pub mod export;
mod files;
mod fixes;
mod folder;
mod groups;
mod headings;
mod identical;
mod marking;
mod merge;
mod names;
mod pages;
mod people;
mod places;
mod policy;
mod renames;
mod repeats;
mod results_file;
mod roster;
mod shards;
mod stand_ins;
mod term;
pub mod tokens;
mod unknown_origins;
mod worksheet;

pub use changes::MarksBefore;
pub use code::{CodeShelf, shown_files};
pub use commits::CommitRule;
pub use enrolment::{Enrolment, Team};
pub use files::{Course, CourseFiles};
pub use fixes::share_fixes;
pub use folder::{OutFolder, Saved, Update};
pub use marking::{Desk, Field, Typed};
pub use policy::{Counts, Rules, Tried};
pub use results_file::{RESULTS, class_results, read_results};
pub use shards::{join_shards, shard_of};
pub use stand_ins::Origins;
pub use term::{OpenId, Term, TermAssignment, TermSheet};
#[cfg(any(test, fuzzing))]
pub use {attendance::fuzz as fuzz_roster, marking::fuzz::sheet as fuzz_marking};
