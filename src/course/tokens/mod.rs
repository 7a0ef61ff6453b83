//! Release tokens: a student spends one to learn, in part, how the release tests went.

mod gradescope;
mod ledger;
mod request;
mod spend;

pub use gradescope::{Metadata, REQUEST_FILE};
pub use ledger::Ledger;
pub use request::{Answer, refusal, request, without_request};
pub use spend::{Balance, Spend};
