//! Opens archives and compressed files, within the limits of their hand-in.

mod failure;
mod format;
mod tar;
mod unpack;

pub use failure::Failure;
pub use format::Format;
pub use unpack::{Unpacked, unpack};
