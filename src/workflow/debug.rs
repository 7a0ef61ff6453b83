use super::Handout;
use crate::results::StudentView;
pub fn possible_in(_: &Handout, _: &StudentView) -> Vec<String> {
    Vec::new()
}
