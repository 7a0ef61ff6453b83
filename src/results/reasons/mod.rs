//! Why a check ended as it did, as data.
//!
//! A reason is put into words by its `Display` and its `cause`, and nothing reads those words
//! again. Any text that a reason holds is already escaped.

mod build;
mod call;
mod dialogue;
mod ending;
mod graph;
mod mismatch;
mod mistake;
mod order;
mod output;
mod reason;
mod source;
mod suite;
mod work;

pub use build::{BuildFailure, BuildStop, CompileError};
pub use call::CallFault;
pub use dialogue::DialogueFault;
pub use ending::{Crash, MemoryFault, Overrun};
pub use graph::{Counted, GraphFault};
pub use mismatch::{Blank, Likeness, Mismatch, NumberSlip};
pub use mistake::{Mistake, Reply};
pub use order::{Operators, OrderFault};
pub use output::{OutputMistake, Stray, Target};
pub use reason::{GraderFault, Reason, Skip};
pub use source::SourceMistake;
pub use suite::{OwnTestsFault, TestFault};
pub use work::WorkFault;
