//! Reading source code: syntax trees, and what each language must say about its own.

mod grammar;
mod members;
mod parsed;

pub use grammar::{Declaration, Grammar, Member, OwnCode};
pub use members::{is_member, members_of, nodes_of_body};
pub use parsed::{MAX_BYTES, Parsed, children, line};
