//! Packs an assignment for a student's laptop, a student's repository, Gradescope or a server.

mod archive;
mod binary;
mod ci;
mod giveaways;
mod gradescope;
mod packages;
mod readme;
mod request;
mod served;
mod test_copies;

pub use archive::{write_zip, zip_with_one_more};
pub use ci::Supply;
pub use gradescope::Platform;
pub use request::{Request, Target, pack};
pub use served::pack_for_server;
