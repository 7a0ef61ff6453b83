//! Draws results for people and for programs, with a file for each format.

mod by_hand;
mod card;
mod causes;
mod class_page;
pub mod csv;
mod doubts;
mod format;
mod github;
pub mod gradescope;
mod json;
mod junit;
mod listing;
mod pages;
mod release;
mod same_answers;
mod shown;
mod table;
mod terminal;

pub use card::{Report, Showing};
pub use class_page::{class_page, class_part};
pub use doubts::doubts_about_the_spec;
pub use format::Format;
pub use github::{github_outputs, github_summary};
pub use pages::{Part, page_name, staff_page, staff_part, student_page, student_part};
pub use release::revealed_lines;
pub use terminal::{first_fix, plain_text, plain_text_for_student};
