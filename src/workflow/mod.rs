//! What fairmark does for its users.

pub mod pack;
pub mod scaffold;
pub mod verify;
