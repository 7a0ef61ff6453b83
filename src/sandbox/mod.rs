//! Runs one command under limits and says what happened. It knows nothing of marks.
//!
//! The harness never starts a student's program itself. It asks a *supervisor*: a small
//! single-threaded copy of this binary, which stays alive between runs. So a program is forked from
//! a small process, and swept up after.

mod channel;
mod disk;
mod layers;
mod limits;
mod pool;
mod protocol;
mod run;
mod secrets;
mod session;
mod slice;
mod supervisor;
mod turns;
mod warm;
mod wiring;
mod worker;

pub use layers::{Isolation, Layer};
pub use limits::{End, Limit, Limits, Usage};
pub use pool::Pool;
pub use protocol::Stream;
#[cfg(test)]
pub use run::Remains;
pub use run::{Invocation, Run};
pub use secrets::Hidden;
pub use session::Sandbox;
pub use supervisor::serve_if_asked;
pub use warm::Warm;
pub use wiring::{END_OF_INPUT, Wiring};
