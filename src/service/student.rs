//! All that a student is told, for their pages and for their terminal alike. Until their marks are
//! published, nothing here reads a result of a hidden check, but for a token's answer.

use super::books::{Books, Work};
use super::database::{Attempt, Outcome, Stage, State};
use super::office::Office;
use super::queue::Queue;
use super::setup::{Assigned, Setup};
use crate::course::tokens::Balance;
use crate::report::{plain_text_for_student, revealed_lines};
use crate::results::{Received, Reveal, StudentView};
use crate::support::error::{Error, Result};
use crate::support::text::without_lone_crs;
use crate::workflow::remote::wire::{
    AttemptDetails, AttemptLine, Details, Overview, Phase, Progress, RegradeRequest, Summary,
    TokenState, Tokens,
};
use jiff::Timestamp;

const MAX_QUESTION: usize = 5000;
const MOST_QUESTIONS: usize = 10;

impl Books<'_> {
    pub fn overview(&self, person: &str) -> Result<Overview> {
        let books = self.for_student();
        let mut assignments = Vec::new();
        for assigned in &self.setup.assignments {
            let work = books.work_of(assigned, person)?;
            assignments.push(books.summary(assigned, &work, person)?);
        }

        let left = books.late_days_left(person, self.setup.assignments.len())?;
        Ok(Overview {
            course: self.setup.term.name.clone(),
            id: person.to_owned(),
            late_days_left: (self.late_days_of(person) > 0).then_some(left),
            assignments,
        })
    }

    fn summary(&self, assigned: &Assigned, work: &Work, person: &str) -> Result<Summary> {
        let (now, rules) = (Timestamp::now(), assigned.rules.of(&work.team));
        let is_previewed =
            self.setup.enrolment.is_staff(person) && self.tables.state(&assigned.name)?.is_some();
        let phase = if !self.is_open(assigned, now)? && !is_previewed {
            Phase::Upcoming
        } else if self.is_published(assigned, &work.team, now)? {
            Phase::Published
        } else {
            Phase::Open
        };

        Ok(Summary {
            name: assigned.name.clone(),
            phase,
            opens: assigned.rules.opens().filter(|opens| *opens > now),
            deadline: rules.deadline(),
            is_extended: rules.extension().is_some(),
            attempt_count: work.attempts.len(),
            mark: match phase {
                Phase::Published => Some(self.final_mark(assigned, work)?),
                Phase::Upcoming | Phase::Open => None,
            },
        })
    }

    fn final_mark(&self, assigned: &Assigned, work: &Work) -> Result<String> {
        let mark = self.mark(assigned, work)?;
        let is_pending = mark
            .pending()
            .is_some_and(|points| points > Default::default());
        Ok(match mark.final_score() {
            None => "not settled yet".into(),
            Some(score) if is_pending => format!("{} so far", score.out_of(mark.max_score)),
            Some(score) => score.out_of(mark.max_score),
        })
    }

    /// With the view of their mark and the attempt that it is for, once that is published.
    pub fn details(
        &self,
        assigned: &Assigned,
        person: &str,
    ) -> Result<(Details, Option<StudentView>)> {
        let books = self.for_student();
        let work = books.work_of(assigned, person)?;
        let (state, edition) = (self.state(assigned)?, self.edition(assigned)?);
        let summary = books.summary(assigned, &work, person)?;

        let mut attempts = Vec::new();
        for attempt in &work.attempts {
            attempts.push(books.line(assigned, &state, &work, attempt)?);
        }
        let mut view = None;
        if summary.phase == Phase::Published {
            view = Some(StudentView::of(
                &self.mark(assigned, &work)?,
                Reveal::Outcomes,
            ));
        }

        let now = Received {
            at: Some(Timestamp::now().to_string()),
            ..Received::default()
        };
        let handouts = self.tables.materials(&state.edition)?.handouts;
        let details = Details {
            summary,
            members: work
                .team
                .members
                .iter()
                .map(|id| self.setup.enrolment.name_of(id))
                .collect(),
            files_text: edition.expected.wanted_files(),
            languages: handouts.into_iter().map(|(language, _)| language).collect(),
            max_upload: self.setup.term.server.max_upload.0,
            counts: assigned.rules.counts(),
            cost_of_lateness: assigned.rules.cost_of_lateness(),
            max_late_days: work.late_days,
            lateness_now: assigned.rules.of(&work.team).lateness(&now, work.late_days),
            tokens: self.tokens(assigned, &work.team.id)?,
            attempts,
            report: view.as_ref().map(plain_text_for_student),
            requests: self.requests(assigned, &work.team.id)?,
        };
        Ok((details, view))
    }

    fn public_outcome(&self, state: &State, attempt: &Attempt) -> Result<Option<Outcome>> {
        match self.tables.shown_edition(attempt.receipt, state)? {
            Some(edition) => self
                .tables
                .outcome(attempt.receipt, &edition, Stage::Public),
            None => Ok(None),
        }
    }

    /// The number of the attempt with the best public score, if that is above this one's.
    fn better_than(&self, state: &State, work: &Work, attempt: &Attempt) -> Result<Option<usize>> {
        let Some(mut best) = self.public_outcome(state, attempt)?.and_then(|it| it.score) else {
            return Ok(None);
        };
        let mut better = None;
        for other in work.attempts.iter().rev() {
            let score = self.public_outcome(state, other)?.and_then(|it| it.score);
            if let Some(score) = score.filter(|score| *score > best) {
                (best, better) = (score, Some(work.number_of(other)));
            }
        }
        Ok(better)
    }

    fn line(
        &self,
        assigned: &Assigned,
        state: &State,
        work: &Work,
        attempt: &Attempt,
    ) -> Result<AttemptLine> {
        let outcome = self.public_outcome(state, attempt)?;
        let is_counted = work
            .counted
            .as_ref()
            .is_some_and(|it| it.receipt == attempt.receipt);

        Ok(AttemptLine {
            receipt: attempt.receipt,
            number: work.number_of(attempt),
            at: attempt.at,
            sender: self.setup.enrolment.name_of(&attempt.sender),
            files: attempt.names.clone(),
            hash: attempt.files.clone(),
            progress: outcome.map_or(Progress::Waiting, progress_of),
            is_counted: is_counted
                && (attempt.is_chosen || self.tells_which_counts(assigned, &work.team)?),
            lateness: assigned
                .rules
                .of(&work.team)
                .lateness(&attempt.received, work.late_days),
        })
    }

    fn tokens(&self, assigned: &Assigned, team: &str) -> Result<Option<Tokens>> {
        let edition = self.edition(assigned)?;
        let terms = &edition.expected.tokens;
        let balance = Balance::at(
            Timestamp::now(),
            terms,
            &self.tables.spends(&assigned.name, team)?,
        );
        Ok(edition.has_tokens().then_some(Tokens {
            left: balance.left,
            of: terms.tokens,
            next: balance.next,
            needs_public: terms.needs_public,
        }))
    }

    fn requests(&self, assigned: &Assigned, team: &str) -> Result<Vec<RegradeRequest>> {
        let questions = self
            .tables
            .questions(&assigned.name, Some(team))?
            .into_iter();
        let each = questions.map(|question| RegradeRequest {
            at: question.at,
            text: question.text,
            answer: question.answer.map(|answer| answer.text),
        });
        Ok(each.collect())
    }

    /// With the view of its public results, once they are there.
    pub fn attempt_details(
        &self,
        assigned: &Assigned,
        attempt: &Attempt,
        queue: &Queue,
    ) -> Result<(AttemptDetails, Option<StudentView>)> {
        let books = self.for_student();
        let work = books.work(assigned, books.team(assigned, &attempt.team)?)?;
        let state = self.state(assigned)?;

        let mut view = None;
        if let Some(edition) = self.tables.shown_edition(attempt.receipt, &state)?
            && let Some(mut public) =
                self.tables
                    .result(attempt.receipt, &edition, Stage::Public)?
        {
            public.id.clone_from(&attempt.team);
            view = Some(StudentView::of(&public, Reveal::Nothing));
        }

        let token = self
            .tables
            .last_token_request(attempt.receipt)?
            .map(|request| match request.answer {
                None => TokenState::Waiting,
                Some((answer, release)) => TokenState::Answered {
                    message: answer.to_string(),
                    revealed: revealed_lines(&release),
                },
            });
        let line = books.line(assigned, &state, &work, attempt)?;
        let is_published = self.is_published(assigned, &work.team, Timestamp::now())?;
        let details = AttemptDetails {
            assignment: assigned.name.clone(),
            replaces_timely: if line.is_counted {
                replaced_timely(assigned, &work, attempt)
            } else {
                None
            },
            replaces_better: if line.is_counted && !attempt.is_chosen && !is_published {
                books.better_than(&state, &work, attempt)?
            } else {
                None
            },
            mark: is_published
                .then(|| books.final_mark(assigned, &work))
                .transpose()?,
            line,
            ahead: if view.is_none() {
                queue.ahead_of(attempt.receipt)
            } else {
                0
            },
            report: view.as_ref().map(plain_text_for_student),
            tokens: self.tokens(assigned, &attempt.team)?,
            token,
        };
        Ok((details, view))
    }
}

fn progress_of(outcome: Outcome) -> Progress {
    let so_far = if outcome.is_partial { " so far" } else { "" };
    match outcome.score {
        Some(score) => Progress::Graded(format!("{}{so_far}", score.out_of(outcome.max_score))),
        None => Progress::Withheld,
    }
}

/// The number of the last attempt that was on time, if the policy has put this late one before it.
fn replaced_timely(assigned: &Assigned, work: &Work, attempt: &Attempt) -> Option<usize> {
    let rules = assigned.rules.of(&work.team);
    if attempt.is_chosen || !rules.is_late(&attempt.received) {
        return None;
    }
    let timely = work
        .attempts
        .iter()
        .rfind(|it| !rules.is_late(&it.received))?;
    Some(work.number_of(timely))
}

impl Office {
    pub fn ask_for_regrade(
        &self,
        setup: &Setup,
        assigned: &Assigned,
        person: &str,
        text: &str,
    ) -> Result<()> {
        let text = prose(text, "say what you would like staff to look at")?;
        self.database.write(|tables| {
            let books = Books::new(self, setup, tables);
            let team = books.team_of(assigned, person)?;
            let earlier = tables.questions(&assigned.name, Some(&team.id))?;

            let problem = if !books.is_published(assigned, &team, Timestamp::now())? {
                "a regrade can be asked for once the marks are published"
            } else if earlier.iter().any(|question| question.answer.is_none()) {
                "your last request has no answer yet"
            } else if earlier.len() >= MOST_QUESTIONS {
                "you have reached the limit of 10 requests. Talk to the course staff"
            } else {
                tables.keep_together(&assigned.name, &team)?;
                return tables.add_question(&assigned.name, &team.id, person, &text);
            };
            Err(Error::Usage(problem.into()))
        })
    }
}

/// What someone typed into a box, which must not be empty.
pub(super) fn prose(text: &str, if_empty: &str) -> Result<String> {
    match text.trim() {
        "" => Err(Error::Usage(if_empty.into())),
        long if long.chars().count() > MAX_QUESTION => Err(Error::Usage(
            "the text is over the limit of 5,000 characters".into(),
        )),
        text => Ok(without_lone_crs(text).replace("\r\n", "\n")),
    }
}
