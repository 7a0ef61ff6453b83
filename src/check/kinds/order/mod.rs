//! The `order` check: is `==` true exactly for the same value, and `<` a strict total order? Any
//! such order passes.

mod judge;
mod keys;
mod laws;
mod map;
mod sampling;
mod values;

pub use judge::Order;
