//! Every concrete case of an assignment, with its answer. Judging needs nothing else, so the cases
//! can be stored in a handout or a bundle.

mod bundle;
mod expected;
mod handout;
mod resolve;
mod selection;
mod task;
mod work;

pub use expected::{Expected, FrozenReference};
pub use resolve::{Resolution, resolve};
pub use selection::Selection;
pub use task::{FrozenCheck, Growth, Procedure, ReferenceDoes, Task, TaskState};
