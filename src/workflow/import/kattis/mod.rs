//! Makes a spec of a Kattis problem package.

mod draft;
mod groups;
mod package;
mod request;
mod samples;

pub use package::is_package;
pub use request::import;
