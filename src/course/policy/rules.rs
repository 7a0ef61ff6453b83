//! A policy as it holds for one team, without a look at the rest of the class.

use super::exceptions::Exceptions;
use super::file::{Counts, Policy, StudentTime};
use super::times;
use crate::course::enrolment::{Enrolment, Team};
use crate::results::{Points, Received, Standing};
use crate::support::error::{Error, Result};
use crate::support::text::clip;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

/// An assignment's policy, with those whom each of its entries means.
pub struct Rules {
    /// With no file, it has no deadline and no entry.
    pub(super) policy: Arc<Policy>,
    is_stated: bool,
    meanings: HashMap<String, Vec<String>>,
}

pub struct OwnRules<'a> {
    pub(super) policy: &'a Policy,
    pub(super) own: Exceptions<'a>,
    is_stated: bool,
}

impl Rules {
    pub fn load(path: Option<&Path>, enrolment: &Enrolment) -> Result<Rules> {
        let policy = path.map(Policy::load).transpose()?.unwrap_or_default();
        let extended = policy.extensions.iter().map(|it| &it.student);
        let received = policy.received.iter().map(|it| &it.student);
        let adjusted = policy.adjustments.iter().map(|it| &it.student);
        Ok(Rules {
            meanings: enrolment.meanings(extended.chain(received).chain(adjusted)),
            policy: Arc::new(policy),
            is_stated: path.is_some(),
        })
    }

    pub(in crate::course) fn stated(&self) -> Option<Arc<Policy>> {
        self.is_stated.then(|| Arc::clone(&self.policy))
    }

    pub fn opens(&self) -> Option<Timestamp> {
        self.policy.opens
    }

    /// The one for the whole class.
    pub fn deadline(&self) -> Option<Timestamp> {
        Some(self.policy.deadline.as_ref()?.timestamp())
    }

    pub fn counts(&self) -> Counts {
        self.policy.counts
    }

    pub fn zone(&self) -> Option<&TimeZone> {
        self.policy.zone.as_ref()
    }

    /// Late days are spent only where they save a penalty.
    pub fn has_penalty(&self) -> bool {
        self.policy.penalty.is_some()
    }

    /// Each with the name that the policy gives it to.
    pub fn extensions(&self) -> Vec<(&str, Timestamp)> {
        let each = self.policy.extensions.iter();
        each.map(|it| (it.student.as_str(), it.time.timestamp()))
            .collect()
    }

    /// When a download says that a hand-in came, if it does.
    pub fn time_of(&self, received: &Received) -> Option<Timestamp> {
        self.policy.stated_time(Some(received))
    }

    /// A time of hand-in that staff have typed. `zone` stands in if the policy has none.
    pub fn typed_time(&self, text: &str, zone: &TimeZone) -> Result<Timestamp> {
        let second = self.policy.deadline.as_ref().map_or(59, |it| it.second());
        times::arrival(text, second, self.zone().or(Some(zone))).map_err(|_| not_a_time(text))
    }

    /// What late work costs, in a sentence, if there is a deadline.
    pub fn cost_of_lateness(&self) -> Option<String> {
        self.policy.deadline.as_ref()?;
        let Some(penalty) = &self.policy.penalty else {
            return Some("A late attempt does not replace one that was on time.".into());
        };

        let mut words = format!("Late work loses {}%", penalty.percent.0.in_full());
        if let Some(per) = penalty.per {
            let per = per.to_string();
            words += &format!(
                " for each {} or part of it",
                per.strip_prefix("1 ").unwrap_or(&per)
            );
        }
        if let Some(most) = penalty.max_percent {
            words += &format!(", up to {}%", most.0.in_full());
        }
        if let Some(grace) = penalty.grace {
            words += &format!(", after {grace} of grace");
        }
        Some(words + ".")
    }

    pub fn of(&self, team: &Team) -> OwnRules<'_> {
        let adjustments = self.policy.adjustments.iter();
        let own = Exceptions {
            extension: self.latest(&self.policy.extensions, team),
            received: self.latest(&self.policy.received, team),
            adjustments: adjustments
                .filter(|it| self.means(&it.student, team))
                .collect(),
        };
        OwnRules {
            policy: &self.policy,
            own,
            is_stated: self.is_stated,
        }
    }

    fn latest<T: Clone + Ord>(&self, entries: &[StudentTime<T>], team: &Team) -> Option<T> {
        let theirs = entries.iter().filter(|it| self.means(&it.student, team));
        theirs.map(|it| it.time.clone()).max()
    }

    pub(super) fn means(&self, name: &str, team: &Team) -> bool {
        let mut ids = self.meanings.get(name).into_iter().flatten();
        name == team.id || ids.any(|id| *id == team.id || team.members.contains(id))
    }
}

pub(super) fn not_a_time(text: &str) -> Error {
    let text = clip(text, 60);
    Error::Usage(format!(
        "`{text}` is not a date and time. Write it as 2031-03-04 23:59"
    ))
}

impl OwnRules<'_> {
    pub fn extension(&self) -> Option<Timestamp> {
        Some(self.own.extension.as_ref()?.timestamp())
    }

    /// With any extension.
    pub fn deadline(&self) -> Option<Timestamp> {
        let deadline = self
            .policy
            .deadline
            .as_ref()
            .max(self.own.extension.as_ref());
        Some(deadline?.timestamp())
    }

    /// Whether the team has an extension that, with the grace, has not run out.
    pub fn is_extended_at(&self, time: Timestamp) -> bool {
        let grace = self.policy.penalty.as_ref().and_then(|it| it.grace);
        let extension = self.own.extension.as_ref();
        extension.is_some_and(|until| !grace.unwrap_or_default().is_past(1, until, time))
    }

    /// `None` if the assignment has no policy. The team may spend so many `late_days`.
    pub fn standing(
        &self,
        received: Option<&Received>,
        raw: Option<Points>,
        late_days: u32,
    ) -> Option<Standing> {
        let arrival = self.policy.arrival(received, &self.own);
        let standing = self.policy.standing(raw, arrival, &self.own, late_days);
        self.is_stated.then_some(standing)
    }

    /// How late it is and what that costs, in words. Nothing, if it is on time.
    pub fn lateness(&self, received: &Received, late_days: u32) -> Option<String> {
        let only_times = Exceptions {
            adjustments: Vec::new(),
            ..self.own.clone()
        };
        let arrival = self.policy.arrival(Some(received), &only_times);
        let standing = self.policy.standing(None, arrival, &only_times, late_days);
        let reasons = &standing.reasons[usize::from(self.own.extension.is_some())..];
        self.is_late(received).then(|| reasons.join(", "))
    }

    /// Before any late day is spent.
    pub fn is_late(&self, received: &Received) -> bool {
        let arrival = self.policy.arrival(Some(received), &self.own);
        self.policy
            .lateness(arrival, self.own.extension.as_ref(), 0)
            .is_some()
    }
}
