//! Picks the attempt that counts.

use super::file::Counts;
use super::rules::OwnRules;
use crate::results::{Points, Received};
use std::cmp::Reverse;

/// What the choice needs to know of an attempt.
pub struct Tried<'a> {
    pub received: &'a Received,
    /// The hash of its files.
    pub files: &'a str,
    /// The raw score of the automatic tests. `None` while it is waiting, or is withheld.
    pub score: Option<Points>,
}

impl OwnRules<'_> {
    /// Its place among the `attempts`, of which the oldest is first. The team may spend so many
    /// `late_days`.
    pub fn counted(&self, attempts: &[Tried], counts: Counts, late_days: u32) -> Option<usize> {
        let places = self.eligible(attempts);
        match counts {
            Counts::Latest => self.latest(attempts, &places),
            Counts::Best => self.best(attempts, &places, late_days),
        }
    }

    /// Late work replaces work that was on time only where the policy says what that costs.
    fn eligible(&self, attempts: &[Tried]) -> Vec<usize> {
        let all = Vec::from_iter(0..attempts.len());
        let mut on_time = all.clone();
        on_time.retain(|&place| !self.is_late(attempts[place].received));
        if self.policy.penalty.is_some() || on_time.is_empty() {
            all
        } else {
            on_time
        }
    }

    /// To send the same files again, once it is late, costs nothing. Nor does it to go back to the
    /// files of the last attempt that was on time.
    fn latest(&self, attempts: &[Tried], places: &[usize]) -> Option<usize> {
        let files = attempts[*places.last()?].files;
        let last_on_time = places
            .iter()
            .rfind(|&&it| !self.is_late(attempts[it].received));
        if let Some(&place) = last_on_time
            && attempts[place].files == files
        {
            return Some(place);
        }

        let with_these_files = places
            .iter()
            .rev()
            .take_while(|&&it| attempts[it].files == files);
        with_these_files.last().copied()
    }

    /// By the score after any penalty, then by the fewest late days, and then the latest. An
    /// attempt with no score may be the best, so it stands for the team until it has one.
    fn best(&self, attempts: &[Tried], places: &[usize], late_days: u32) -> Option<usize> {
        places.iter().copied().max_by_key(|&place| {
            let Tried {
                received, score, ..
            } = attempts[place];
            let standing = self.standing(Some(received), score, late_days);
            let after_penalty = standing.as_ref().map_or(score, |it| it.final_score);
            let spent = standing.map_or(0, |it| it.late_days);
            (score.is_none(), after_penalty, Reverse(spent), place)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::course::{Enrolment, Rules, Team, Term};

    const DEADLINE: &str = "deadline = '2031-03-04 23:59'\ntime_zone = 'UTC'\n";
    const PENALTY: &str = "[late]\npercent = 10\nper = '1d'\n";

    /// Each attempt is a day of March, its files and its score.
    fn pick(policy: &str, late_days: u32, attempts: &[(u8, &str, Option<&str>)]) -> usize {
        let top = tempfile::tempdir().unwrap();
        for (name, text) in [
            ("course.toml", "format = 1\nname = 'c'\nroster = 'r.csv'"),
            ("r.csv", "id\nada"),
            ("p.toml", &format!("format = 1\n{policy}")),
        ] {
            std::fs::write(top.path().join(name), text).unwrap();
        }
        let enrolment = Enrolment::load(&Term::load(top.path()).unwrap()).unwrap();
        let rules = Rules::load(Some(&top.path().join("p.toml")), &enrolment).unwrap();

        let times = Vec::from_iter(attempts.iter().map(|(day, ..)| Received {
            at: Some(format!("2031-03-{day:02}T12:00:00Z")),
            ..Received::default()
        }));
        let tried = Vec::from_iter(attempts.iter().zip(&times).map(
            |((_, files, score), received)| Tried {
                received,
                files,
                score: score.map(|it| it.parse().unwrap()),
            },
        ));
        let team = Team {
            id: "ada".into(),
            members: vec!["ada".into()],
        };
        rules
            .of(&team)
            .counted(&tried, rules.counts(), late_days)
            .unwrap()
    }

    #[test]
    fn a_late_attempt_is_the_latest_only_where_it_has_a_price() {
        let attempts = [(3, "a", None), (4, "b", None), (5, "c", None)];
        assert_eq!(pick("", 0, &attempts), 2);
        assert_eq!(pick(DEADLINE, 0, &attempts), 1);
        assert_eq!(pick(&format!("{DEADLINE}{PENALTY}"), 0, &attempts), 2);
        assert_eq!(
            pick(
                &format!("{DEADLINE}[extension]\nada = '2031-03-05'"),
                0,
                &attempts
            ),
            2
        );
        assert_eq!(pick(DEADLINE, 0, &[(5, "a", None), (6, "b", None)]), 1);
    }

    #[test]
    fn the_same_files_sent_again_late_cost_nothing() {
        let policy = format!("{DEADLINE}{PENALTY}");
        assert_eq!(
            pick(
                &policy,
                0,
                &[(3, "a", None), (4, "a", None), (6, "a", None)]
            ),
            1
        );
        assert_eq!(
            pick(
                &policy,
                0,
                &[(4, "a", None), (5, "b", None), (7, "b", None)]
            ),
            1
        );
    }

    #[test]
    fn a_student_can_go_back_to_their_last_timely_attempt_and_to_no_other() {
        let policy = format!("{DEADLINE}{PENALTY}");
        let mut attempts = [
            (3, "a", None),
            (4, "b", None),
            (5, "c", None),
            (6, "b", None),
        ];
        assert_eq!(pick(&policy, 0, &attempts), 1);
        attempts[3].1 = "a";
        assert_eq!(pick(&policy, 0, &attempts), 3);
    }

    #[test]
    fn the_best_is_judged_after_the_penalty_and_is_unknown_beside_a_withheld_mark() {
        let policy = format!("counts = 'best'\n{DEADLINE}{PENALTY}");
        let attempts = [
            (3, "a", Some("9.5")),
            (4, "b", Some("2")),
            (5, "c", Some("10")),
        ];
        assert_eq!(pick(&policy, 0, &attempts), 0);
        assert_eq!(pick(&policy, 1, &attempts), 2);
        assert_eq!(
            pick(&policy, 1, &[(4, "a", Some("10")), (5, "b", Some("10"))]),
            0
        );
        assert_eq!(pick(&policy, 0, &[(3, "a", None), (4, "b", Some("9"))]), 0);
    }
}
