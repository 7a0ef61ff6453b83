//! A student's terminal and the course's server: what they say to each other, and the asking.

mod client;
mod credentials;
mod download;
mod hand_in;
pub mod wire;

pub use client::Client;
pub use credentials::{login, logout};
pub use download::download;
pub use hand_in::{follow, send};
