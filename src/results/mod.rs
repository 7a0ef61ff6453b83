//! The facts of grading, as types. Every report is drawn from them, and from nothing else.

mod allowance;
mod choice;
mod code;
mod course;
mod diagnosis;
mod explanation;
mod hand_mark;
mod marks;
mod note;
mod person;
mod points;
mod reasons;
mod score;
mod status;
mod stored;
mod terms;
#[cfg(test)]
pub mod testing;
mod verdict;
mod view;
mod work;

pub use allowance::Allowance;
pub use choice::{Choice, Evidence};
pub use code::{Paint, PaintedLine, ShownFile};
pub use course::{Received, Release, ReleasedTest, Shard, StandIn, Standing};
pub use diagnosis::{Bug, Diagnosis};
pub use explanation::{Block, Explanation, Figure, Location};
pub use hand_mark::{HandMark, LineComment, RubricItem, SHEET_HEADINGS};
pub use marks::{CheckResult, FORMAT, Mark, Results, Submission, TestResult, Withheld};
pub use note::Note;
pub use person::{Person, PersonId, Possible};
pub use points::Points;
pub use reasons::*;
pub use score::Scores;
pub use status::Status;
pub use terms::{Credit, Terms, Visibility, covers};
pub use verdict::{Judged, Verdict};
pub use view::{ClassView, Reveal, ShownMark, StudentView};
pub use work::WorkDone;
