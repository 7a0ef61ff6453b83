//! Makes a spec of what a course has: a Gradescope autograder, or a solution with its tests.

mod draft;
mod layout;
mod project;
mod request;
mod scripts;
mod survey;

pub use request::{Imported, import};
