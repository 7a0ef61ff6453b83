//! Reading source code: syntax trees, and what each language must say about its own.

mod bindings;
mod functions;
mod grammar;
mod members;
mod mutate;
mod paint;
mod parsed;
mod suspects;

pub use bindings::{Binding, Scope, around, bindings, function_around};
pub use functions::Functions;
pub use grammar::{Alias, Declaration, Grammar, Lookup, Member, Named, OwnCode, Sort, StartRule};
pub use members::{is_member, members_of, nodes_of_body};
pub use mutate::{Mutation, mutations};
pub use paint::painted_lines;
pub use parsed::{MAX_BYTES, Parsed, children, line};
pub use suspects::{MainFunction, Slip, Suspects, UnsetUse, compares_a_literal, empty_body};
