//! Notices a mark that is for another commit than the policy now picks, as after a new extension.

use super::file::{Policy, WhichCommit};
use crate::results::{Received, Submission};
use crate::support::error::Result;
use crate::support::text::first_few;
use jiff::Timestamp;

impl Policy {
    /// Such a submission has no final score until its repository is graded again.
    pub fn withhold_for_other_commits(
        &self,
        submissions: &mut [Submission],
        warnings: &mut Vec<String>,
    ) -> Result<()> {
        if submissions.iter().all(|own| own.commit.is_none()) {
            return Ok(());
        }
        let deadlines = self.deadlines(submissions)?;
        let mut outdated = Vec::new();
        for (own, deadline) in submissions.iter_mut().zip(deadlines) {
            if let (Some(_), Some(received), Some(standing)) =
                (&own.commit, &own.received, &mut own.standing)
                && self.picks_another(received, deadline)
            {
                standing.final_score = None;
                standing
                    .reasons
                    .push("no final score yet, since another commit counts now".into());
                outdated.push(own.id.clone());
            }
        }

        if !outdated.is_empty() {
            warnings.push(format!(
                "the policy now picks another commit for {}, so they have no final score. Grade \
                 their repositories again",
                first_few(outdated)
            ));
        }
        Ok(())
    }

    fn picks_another(&self, received: &Received, deadline: Option<Timestamp>) -> bool {
        let [graded, next] = [&received.at, &received.next_commit].map(time_of);
        match (self.stated_commit().or(self.usual_commit()), deadline) {
            (Some(WhichCommit::OnTime), Some(deadline)) => {
                graded > Some(deadline) || next.is_some_and(|next| next <= deadline)
            }
            _ => next.is_some(),
        }
    }
}

fn time_of(written: &Option<String>) -> Option<Timestamp> {
    written.as_ref()?.parse().ok()
}
