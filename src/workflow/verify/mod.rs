//! Proves a spec right before students meet it: known solutions must get their known marks, and
//! mutants must fail.

mod claims;
mod manifest;
mod marks;
mod mutants;
mod tally;
mod trials;
mod verifier;
mod workload;

pub use claims::{Claim, claims, unfailed_tests};
pub use manifest::Manifest;
pub use marks::declaration;
pub use mutants::{MutantChoice, grade_mutants};
pub use trials::try_claim;
pub use verifier::Verifier;
pub use workload::Workload;
