//! Packs an assignment for a student's laptop, a student's repository or Gradescope.

mod archive;
mod binary;
mod ci;
mod giveaways;
mod gradescope;
mod packages;
mod readme;
mod request;

pub use archive::write_zip;
pub use ci::Supply;
pub use gradescope::Platform;
pub use request::{Request, Target, pack};
