//! Linux's layers of isolation.

mod confinement;
mod files;
mod identity;
mod namespaces;
mod syscalls;
mod trial;

pub use confinement::Confinement;
