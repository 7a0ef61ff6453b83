//! The server's one SQLite file, with a file of queries for each of its tables.

mod assignments;
mod attempts;
mod columns;
mod connection;
mod credentials;
mod history;
mod members;
mod questions;
mod results;
mod tokens;

pub use assignments::{Materials, State};
pub use attempts::{Attempt, NewAttempt};
pub use connection::{Database, Tables};
pub use credentials::CredentialKind;
pub use history::Change;
pub use questions::Question;
pub use results::{Outcome, Owed, Stage};
