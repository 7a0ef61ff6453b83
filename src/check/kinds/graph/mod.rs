//! The `graph` check: is the graph that a probe reports the right one, whatever the order of
//! successors?

mod case;
mod inspect;
mod judge;
mod keys;
mod pruning;
mod showing;
mod successors;

pub use case::Graph;
