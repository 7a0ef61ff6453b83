//! What is known of a course before its download is read.

use crate::language::Track;
use crate::results::Possible;
use std::sync::Arc;

/// Gives the place of the one whom the roster shows to be meant.
pub type AskRoster<'a> = &'a dyn Fn(&[Possible]) -> Option<usize>;

pub struct Clues<'a> {
    pub tracks: &'a [Arc<Track>],
    pub ask_roster: AskRoster<'a>,
}

impl<'a> Clues<'a> {
    pub fn without_roster(tracks: &'a [Arc<Track>]) -> Clues<'a> {
        Clues {
            tracks,
            ask_roster: &|_| None,
        }
    }
}
