//! The kinds of check. Each turns its TOML into frozen cases once, and judges any number of
//! hand-ins by them.

mod case;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod kind;
mod kinds;
mod launch;
mod resolver;
mod run;
mod schema;
mod template;
#[cfg(test)]
pub mod testing;

pub use case::{Case, Keys};
pub use kind::Part;
pub use resolver::{Oracle, Resolver};
#[cfg(test)]
pub use run::fake;
pub use run::{Caveat, Failed, GrowthBound, Input, Replay, Runner, Subject, frames};
pub use schema::spec_schema;
