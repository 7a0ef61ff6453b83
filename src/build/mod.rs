//! Builds a hand-in's sources into programs. Every step runs in the sandbox, on copies, and at most
//! once in a job.

mod builder;
mod canary;
mod context;
mod demand;
mod executable;
mod failure;
mod first_error;
mod gauge;
mod libraries;
mod messages;
mod sources;
mod steps;

pub use builder::Builder;
pub use context::BuildContext;
pub use demand::Demand;
pub use executable::{LeakChecker, before_sanitizer};
pub use failure::{may_be_the_machine, missing};
pub use first_error::first_error;
pub use libraries::{Libraries, demand_system_packages};
pub use messages::{about_lines, column_of};
