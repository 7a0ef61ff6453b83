//! Decides whose each git repository of a class is, and which of its commits is graded.

use super::attendance;
use super::files::Course;
use super::policy::{Policy, WhichCommit};
use crate::intake::{HandIn, Pick, take_commit};
use crate::language::Track;
use crate::results::{Mark, Note, Submission};
use crate::support::error::Result;
use crate::support::parallel;
use jiff::Timestamp;
use std::sync::Arc;

pub struct CommitRule {
    /// `None` where a folder counts as it stands, and its commit is only noted.
    which: Option<WhichCommit>,
}

impl CommitRule {
    /// There is none unless the policy states one, or most hand-ins are repositories. One student
    /// who hands in a folder with its history does not choose their own time of hand-in by that.
    pub fn of(course: &Course, hand_ins: &[HandIn]) -> Option<CommitRule> {
        let repositories = hand_ins.iter().filter_map(HandIn::repository).count();
        let which = match course.policy().and_then(Policy::stated_commit) {
            Some(WhichCommit::None) => return None,
            Some(stated) => Some(stated),
            None if 2 * repositories > hand_ins.len() => {
                course.policy().and_then(Policy::usual_commit)
            }
            None => return None,
        };
        Some(CommitRule { which })
    }

    /// Gives a warning for each commit whose date cannot be right.
    pub fn apply(
        &self,
        course: &Course,
        assignment: &str,
        hand_ins: &mut Vec<HandIn>,
        tracks: &[Arc<Track>],
    ) -> Result<Vec<String>> {
        let mut class = Vec::from_iter(
            hand_ins
                .iter()
                .map(|own| own.submission(Mark::graded(Default::default()))),
        );
        attendance::name_owners(course.roster(), assignment, &mut class);

        // The roster is asked afresh each time, where it has a column of accounts.
        let has_accounts = course
            .roster()
            .is_some_and(|it| it.headings.github_account.is_some());
        for (hand_in, submission) in hand_ins.iter_mut().zip(&class) {
            if let ([owner], false) = (&submission.people[..], has_accounts) {
                hand_in.name_owner(owner.clone());
            }
        }

        let work = Vec::from_iter(hand_ins.iter().zip(deadlines(course, class)?));
        let taken = parallel::map(&work, parallel::cores(), |&(hand_in, deadline)| {
            let mut taken = hand_in.clone();
            take_commit(&mut taken, self.pick(deadline), tracks);
            taken
        });

        let changed = taken
            .iter()
            .zip(&*hand_ins)
            .filter(|(_, before)| before.repository().is_some());
        let warnings = changed
            .filter_map(|(own, _)| doubt_about_date(own))
            .collect();
        *hand_ins = taken;
        Ok(warnings)
    }

    fn pick(&self, deadline: Option<Timestamp>) -> Pick {
        match (self.which, deadline) {
            (Some(WhichCommit::OnTime), Some(deadline)) => Pick::By(deadline),
            (Some(_), deadline) => Pick::Newest(deadline),
            (None, _) => Pick::Folder,
        }
    }
}

/// The policy may name a student by any id that the roster has for them.
fn deadlines(course: &Course, mut class: Vec<Submission>) -> Result<Vec<Option<Timestamp>>> {
    if let Some(roster) = course.roster() {
        attendance::take(roster, &mut class, &mut Vec::new());
    }
    match course.policy() {
        Some(policy) => policy.deadlines(&class),
        None => Ok(vec![None; class.len()]),
    }
}

fn doubt_about_date(hand_in: &HandIn) -> Option<String> {
    hand_in.notes().iter().find_map(|note| match note {
        Note::CommitOutOfOrder { time } => Some(format!(
            "the commit of {} is dated before the deadline, but follows one of {time}. See when it \
             was pushed, and give that time under [received] in the policy",
            hand_in.id
        )),
        _ => None,
    })
}
