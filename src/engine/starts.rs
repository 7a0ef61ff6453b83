//! Settles where each of a hand-in's programs starts, when several of its sources could be that.
//!
//! Only public checks are evidence. So a student's `check` settles it as the staff's grading does,
//! and nobody gains by handing in many tries. What they leave open is not guessed: a check in which
//! another start would do better withholds the mark.

use super::blame;
use super::frozen::Task;
use super::judge::Judge;
use crate::check::Runner;
use crate::language::plan::BuildMode;
use crate::language::plan::Starts;
use crate::results::{Choice, Evidence, GraderFault, Points, Status, Verdict, Visibility};
use crate::support::text::escape;
use std::collections::{BTreeMap, BTreeSet};

/// A hand-in, read in one way.
pub struct Reading {
    pub runner: Box<dyn Runner>,
    pub choices: Vec<Choice>,
    rivals: Vec<Rival>,
    /// By the program's name: a start that has not proved right, while others were never tried.
    unproved: BTreeMap<String, String>,
}

/// A start that the evidence has not ruled out.
struct Rival {
    program: String,
    chosen: String,
    source: String,
    runner: Box<dyn Runner>,
}

/// One of the possible starts of a program, once it has been tried.
struct Tried {
    source: String,
    runner: Box<dyn Runner>,
    /// What it earns in the public checks. With none, it earns one point for building.
    earned: Points,
    /// How many of the public checks it passes, and how many there are.
    passed: usize,
    checks: usize,
}

impl Reading {
    /// `tasks` are those in the hand-in's language.
    pub fn of(runner: Box<dyn Runner>, judge: Judge, tasks: &[&Task]) -> Reading {
        let mut reading = Reading {
            runner,
            choices: Vec::new(),
            rivals: Vec::new(),
            unproved: BTreeMap::new(),
        };

        let programs = tasks.iter().flat_map(|task| &task.procedure.program);
        for program in BTreeSet::from_iter(programs) {
            if let Some(starts) = reading.runner.starts(program) {
                let tried = try_each(&*reading.runner, program, &starts, judge, tasks);
                reading.settle(program, tried, &starts);
            }
        }
        reading
    }

    fn settle(&mut self, program: &str, mut tried: Vec<Tried>, starts: &Starts) {
        let most = tried.iter().map(|it| it.earned).max().unwrap_or_default();

        // A source with the right name is passed over only if it earns nothing.
        let keeps_name =
            starts.is_first_named && (tried[0].earned > Points::ZERO || most == Points::ZERO);
        let best = tried.iter().position(|it| it.earned == most);
        let chosen = tried.remove(if keeps_name { 0 } else { best.unwrap_or(0) });
        let others = tried.iter().map(|it| it.source.clone()).collect();

        let is_proved = chosen.passed > 0 && (keeps_name || chosen.passed == chosen.checks);
        if starts.has_untried && !is_proved {
            self.unproved
                .insert(program.to_owned(), chosen.source.clone());
        }

        tried.retain(|other| other.earned >= chosen.earned);
        let by = match (tried.is_empty(), keeps_name) {
            (_, true) => Evidence::Name,
            (true, false) => Evidence::Trial,
            (false, false) => Evidence::Nothing,
        };

        self.rivals.extend(tried.into_iter().map(|other| Rival {
            program: program.to_owned(),
            chosen: chosen.source.clone(),
            source: other.source,
            runner: other.runner,
        }));
        self.runner = chosen.runner;
        self.choices.push(Choice::Started {
            file: chosen.source,
            others,
            by,
        });
    }

    /// Withholds each verdict of a task that another start would better, or an untried one might.
    pub fn compare_with_rivals(&self, judge: Judge, task: &Task, verdicts: &mut [Verdict]) {
        for rival in &self.rivals {
            let is_for_it = task.procedure.program.as_ref() == Some(&rival.program);
            if !is_for_it || !verdicts.iter().any(could_be_bettered) {
                continue;
            }

            let rivals = judge.unblamed(&*rival.runner, task);
            for (own, rivals) in verdicts.iter_mut().zip(rivals) {
                if could_be_bettered(own) && rivals.credit() > own.credit() {
                    let (chosen, other) = (escape(&rival.chosen), escape(&rival.source));
                    blame::withhold(own, GraderFault::TwoStarts { chosen, other });
                }
            }
        }

        let program = task.procedure.program.as_ref();
        if let Some(start) = program.and_then(|name| self.unproved.get(name)) {
            for own in verdicts.iter_mut().filter(|it| could_be_bettered(it)) {
                let chosen = escape(start);
                blame::withhold(own, GraderFault::UntriedStarts { chosen });
            }
        }
    }
}

fn could_be_bettered(verdict: &Verdict) -> bool {
    !matches!(verdict.status(), Status::Passed | Status::GraderError)
}

/// In the order of `starts`.
fn try_each(
    runner: &dyn Runner,
    program: &str,
    starts: &Starts,
    judge: Judge,
    tasks: &[&Task],
) -> Vec<Tried> {
    let mut public = tasks.to_vec();
    public.retain(|task| {
        let is_public = task
            .checks
            .iter()
            .all(|it| it.visibility == Visibility::Public);
        is_public && task.procedure.program.as_deref() == Some(program)
    });

    let mut tried = Vec::new();
    for source in &starts.files {
        let _in_span = tracing::info_span!("start", at = %escape(source)).entered();
        let runner = runner.starting_at(program, source);

        let verdicts: Vec<Verdict> = public
            .iter()
            .flat_map(|task| judge.unblamed(&*runner, task))
            .collect();
        let mut earned: Points = verdicts.iter().map(|verdict| verdict.credit()).sum();
        if public.is_empty() && runner.choices(program, BuildMode::Plain).is_ok() {
            earned = Points::ONE;
        }

        tracing::info!("as the start, it earns {earned}");
        tried.push(Tried {
            source: source.clone(),
            runner,
            earned,
            passed: verdicts.iter().filter(|it| it.is_pass()).count(),
            checks: verdicts.len(),
        });
    }
    tried
}
