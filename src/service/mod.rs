//! What a course's server does, as plain functions that know nothing of HTTP. The commands that
//! work beside a running server, such as `collect`, call them too.

pub mod backup;
mod books;
mod class;
mod class_folder;
pub mod collect;
mod credentials;
mod data;
mod database;
mod edition;
mod files;
mod grader;
mod hand_in;
mod import;
mod late_days;
mod marking;
mod office;
mod queue;
mod regrade;
mod running;
mod setup;
mod staff;
mod student;
mod teams;
mod tokens;
mod watched;

pub use books::{Books, Work};
pub use class_folder::write_class;
pub use credentials::Lifetime;
pub use data::DataFolder;
pub use database::{Attempt, Change, CredentialKind, Question};
pub use hand_in::{Refused, Upload, WayIn};
pub use import::Import;
pub use marking::ToMark;
pub use office::{BY_COMMAND, Office};
pub use queue::{QueueEntry, QueueState};
pub use regrade::Regrade;
pub use running::{Service, SpecState};
pub use setup::{Assigned, Setup};
