//! Proves a spec right before students meet it: known solutions must get their known marks, and mutants must fail.

mod manifest;
mod mutants;
mod mutate;
mod trials;

pub use manifest::Manifest;
pub use mutants::{Hunt, hunt};
pub use trials::{Claim, claims, unfailed_tests};
