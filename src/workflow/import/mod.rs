//! Makes a spec of what a course has: a Gradescope autograder, a Kattis problem package, or a
//! solution with its tests.

mod draft;
mod kattis;
mod layout;
mod outcome;
mod project;
mod request;
mod scripts;
mod survey;

pub use outcome::Imported;
pub use request::import;
