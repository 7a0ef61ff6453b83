//! Gives the verdicts of one task for one hand-in. They come from the cache if nothing that could
//! change them has changed.

use super::blame::{self, Trial};
use super::frozen::{Growth, Procedure, ReferenceDoes, Task, TaskState};
use super::outcome::Outcome;
use crate::check::{Case, GrowthBound, Runner, Subject, frames};
use crate::language::plan::BuildMode;
use crate::results::{
    Block, Bug, Crash, Diagnosis, GraderFault, Judged, MemoryFault, Reason, Status, Verdict,
};
use crate::sandbox::Usage;
use crate::store::{Cache, Digest, Files};
use crate::support::memo::Memo;
use crate::support::text::escape;

use std::convert::Infallible;

#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub cache: &'a Cache,
    pub reference: Option<Reference<'a>>,
}

/// The reference, and how it has done in the tasks that it was tried on so far.
#[derive(Clone, Copy)]
pub struct Reference<'a> {
    pub runner: &'a dyn Runner,
    /// By the hash of a task's procedure. They last for one job, whether or not they are cached.
    pub verdicts: &'a Memo<Digest, Vec<Verdict>>,
    /// Whether it also makes a failing example smaller.
    pub explains: bool,
    /// It is taken to pass every check, and is not tried to see whether it does.
    pub is_trusted: bool,
}

impl Judge<'_> {
    pub fn judge(&self, runner: &dyn Runner, task: &Task) -> Outcome {
        let mut outcome = self.outcome(runner, &task.procedure, task.checks.len());
        self.blame(runner, task, &mut outcome.verdicts);

        if let Some(hint) = &task.hint {
            for verdict in &mut outcome.verdicts {
                add_hint(verdict, hint);
            }
        }
        outcome
    }

    /// Adds the student's line to each crash among a task's verdicts, if a sanitized run finds one.
    /// The status stays.
    pub fn place_crashes(&self, runner: &dyn Runner, task: &Task, verdicts: &mut [Verdict]) {
        let procedure = &task.procedure;
        let sanitizer = runner.track().language.sanitizer();
        let can_be_sanitized = match &procedure.program {
            Some(program) => runner.has_address_sanitizer(program),
            None => sanitizer.is_some_and(|it| it.has_address_sanitizer),
        };
        if procedure.sanitize || !can_be_sanitized || !verdicts.iter().any(is_unplaced_crash) {
            return;
        }

        tracing::info!("running it with sanitizers, to find the line of the crash");
        let mut sanitized = Procedure {
            sanitize: true,
            growth: None,
            ..procedure.clone()
        };
        sanitized.limits.work = None;
        let found = self.outcome(runner, &sanitized, task.checks.len()).verdicts;

        for (crash, found) in verdicts.iter_mut().zip(&found) {
            if is_unplaced_crash(crash) {
                place_crash(crash, found, runner.files());
            }
        }
    }

    /// A failure is the course's if the reference fails the same check.
    fn blame(&self, runner: &dyn Runner, task: &Task, verdicts: &mut [Verdict]) {
        if self.reference.is_some_and(|reference| reference.is_trusted) {
            for verdict in verdicts {
                blame::place_by_record(verdict, Some(ReferenceDoes::Pass));
            }
            return;
        }

        let references = self.reference.map(|it| &it.runner.track().language);
        let is_peer = references == Some(&runner.track().language);

        // A bundle has a record of the answers. What it cannot know is this machine.
        let has_record = task.checks.iter().any(|check| check.reference.is_some());
        let is_in_doubt = verdicts.iter().any(|it| blame::is_in_doubt(it, is_peer));
        let tried = if is_in_doubt && (is_peer || !has_record) {
            self.try_reference(task)
        } else {
            None
        };

        for (index, verdict) in verdicts.iter_mut().enumerate() {
            match &tried {
                Some(references) => {
                    let references = &references[index];
                    blame::place(
                        verdict,
                        Trial {
                            verdict: references,
                            is_peer,
                        },
                    );
                }
                None => blame::place_by_record(verdict, task.checks[index].reference),
            }
        }
    }

    /// The reference's own verdicts, if there is one and the task is for its language.
    pub fn try_reference(&self, task: &Task) -> Option<Vec<Verdict>> {
        let reference = self.reference?;
        if !task.languages.contains(&reference.runner.track().language) {
            return None;
        }

        let Ok(verdicts) = reference.verdicts.get(task.key(), || {
            let _in_span = tracing::info_span!("reference").entered();
            tracing::info!("trying the reference, to see whether the check can be passed");
            Ok::<_, Infallible>(self.unblamed(reference.runner, task))
        });
        Some(verdicts)
    }

    /// What a task comes to, whoever is at fault.
    pub fn unblamed(&self, runner: &dyn Runner, task: &Task) -> Vec<Verdict> {
        self.outcome(runner, &task.procedure, task.checks.len())
            .verdicts
    }

    fn explainer(&self) -> Option<&dyn Runner> {
        let reference = self.reference?;
        reference.explains.then_some(reference.runner)
    }

    fn outcome(&self, runner: &dyn Runner, procedure: &Procedure, checks: usize) -> Outcome {
        let tried = match &procedure.state {
            TaskState::Ready(case) => self.reuse_or_run(runner, procedure, case, checks),
            TaskState::Hidden => Verdict::of(GraderFault::HiddenCase).fail(),
            TaskState::Unresolved(fault) => Verdict::of(GraderFault::Machine(fault.clone())).fail(),
        };
        tried.unwrap_or_else(|verdict| Outcome {
            verdicts: vec![*verdict; checks],
            usage: Usage::default(),
            choices: Vec::new(),
        })
    }

    fn reuse_or_run(
        &self,
        runner: &dyn Runner,
        procedure: &Procedure,
        case: &Case,
        checks: usize,
    ) -> Judged<Outcome> {
        let growth = procedure.growth.as_ref();
        let growth = growth.map(|it| self.bound_of(runner, it)).transpose()?;
        let key = Digest::of(&(self.key(runner, procedure, case, checks)?, growth));
        if let Some(kept) = self.cache.get(key) {
            tracing::info!("reused the verdict: the files, the case and the tools are as before");
            return Ok(kept);
        }

        let program = procedure.program.as_deref().unwrap_or_default();
        let subjects = procedure.modes().iter().map(|&mode| Subject {
            mode,
            growth,
            reference: self.explainer(),
            ..Subject::new(runner, program, procedure.limits)
        });
        let mut outcome = Outcome::of_each(case, checks, subjects)?;
        if procedure.program.is_some() {
            let choices = runner.choices(program, procedure.modes()[0]);
            outcome.choices = choices.unwrap_or_default();
        }

        if outcome.is_worth_keeping(procedure) {
            self.cache.put(key, &outcome);
        } else {
            tracing::info!("the verdict is not kept, since the machine may be its cause");
        }
        Ok(outcome)
    }

    /// Measures the hand-in on the small input of a check of growth, which it must get right.
    fn bound_of(&self, runner: &dyn Runner, growth: &Growth) -> Judged<GrowthBound> {
        let mut small = self.outcome(runner, &growth.small, 1).verdicts.remove(0);
        match small.work.take() {
            Some(work) if small.is_pass() => Ok(GrowthBound {
                small: work.steps,
                allowed: growth.times,
            }),
            _ if small.is_pass() => Verdict::of(GraderFault::NotCounted).fail(),
            _ => Verdict {
                partial: None,
                ..small
            }
            .fail(),
        }
    }

    /// The hash of all that can change the verdicts or their explanations.
    fn key(
        &self,
        runner: &dyn Runner,
        procedure: &Procedure,
        case: &Case,
        checks: usize,
    ) -> Judged<Digest> {
        let track = runner.track();
        let made_of = match &procedure.program {
            Some(program) => {
                let keys = procedure
                    .modes()
                    .iter()
                    .map(|&mode| runner.key(program, mode));
                Digest::of(&keys.collect::<Judged<Vec<Digest>>>()?)
            }
            None => Digest::of(&(runner.files(), &track.starter, &track.files)),
        };

        // These only shape the explanation.
        let reference = match (self.explainer(), &procedure.program) {
            (Some(reference), Some(program)) => reference.key(program, BuildMode::Plain).ok(),
            (Some(reference), None) if case.is_shrunk_by_reference() => {
                Some(Digest::of(reference.files()))
            }
            _ => None,
        };
        let file_names: Vec<&String> = runner.files().keys().collect();
        let expected_names = (
            &track.files,
            &track.optional,
            Vec::from_iter(track.provided.keys()),
        );
        let wording = (
            reference,
            &track.language,
            &track.calls,
            file_names,
            expected_names,
        );

        let tools = case.own_tools(runner)?;
        Ok(Digest::of(&(
            "verdicts", procedure, checks, made_of, tools, wording,
        )))
    }
}

/// In a suite, a sanitizer knows no more of an exit or an exception than the framework does.
fn is_unplaced_crash(verdict: &Verdict) -> bool {
    let is_signal = matches!(verdict.reason, Reason::Crashed(Crash::Signal(_)));
    verdict.status() == Status::Crashed
        && verdict.location.is_none()
        && (is_signal || verdict.suite_test.is_none())
}

/// `found` is the verdict of the same check with sanitizers.
fn place_crash(crash: &mut Verdict, found: &Verdict, own: &Files) {
    let Some(place) = &found.location else {
        return;
    };

    match &found.reason {
        Reason::Crashed(_) => crash.location = Some(place.clone()),
        // A leak crashes nothing.
        Reason::MemoryError(MemoryFault::Leak | MemoryFault::LeakedBlocks(_)) => {}
        Reason::MemoryError(fault) if explains_a_crash(fault) => {
            crash.location = Some(place.clone());
            crash.diagnosis = Some(Diagnosis {
                bug: Bug::Memory(fault.clone()),
                place: Some(place.clone()),
            });
        }
        Reason::MemoryError(fault) => {
            let text = format!("A sanitized run stops at {place}: {fault}.");
            crash.details.insert(0, Block::Text { text });
        }
        _ => {}
    }
    if crash.location.is_some() {
        crash.details.splice(0..0, frames(own, vec![place.clone()]));
    }
}

/// A hint is about the answer, so it is of no use where the program did not get to run.
fn add_hint(verdict: &mut Verdict, hint: &str) {
    if matches!(
        verdict.status(),
        Status::Passed | Status::BuildFailed | Status::GraderError
    ) {
        return;
    }
    for line in hint.lines() {
        verdict.details.push(Block::Text { text: escape(line) });
    }
}

/// Undefined behaviour such as an overflow may have nothing to do with the crash.
fn explains_a_crash(fault: &MemoryFault) -> bool {
    match fault {
        MemoryFault::UndefinedBehaviour {
            involves_null,
            what,
        } => *involves_null || what.contains("out of bounds") || what.contains("division by zero"),
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::build::LeakChecker;
    use crate::check::fake::{FakeRun, FakeRunner};
    use crate::engine::testing::task_of;
    use crate::language::Language;
    use crate::sandbox::{End, Limit, Limits};
    use crate::support::error::Error;
    use crate::support::units::Size;
    use std::sync::Arc;

    const OUTPUT: &str = "kind = 'output'\nstdout = 'yes'";
    const THREE_PARTS: &str =
        "kind = 'scripted'\nparts = [{ name = 'a' }, { name = 'b' }, { name = 'c' }]";

    fn verdicts(table: &str, student: &FakeRunner, reference: Option<&dyn Runner>) -> Vec<Verdict> {
        let (cache, verdicts) = (&Cache::default(), &Memo::default());
        let reference = reference.map(|runner| Reference {
            runner,
            verdicts,
            explains: true,
            is_trusted: false,
        });
        Judge { cache, reference }
            .judge(student, &task_of(table))
            .verdicts
    }

    fn statuses(verdicts: &[Verdict]) -> Vec<Status> {
        verdicts.iter().map(Verdict::status).collect()
    }

    /// How many runs it takes to judge the same task twice.
    fn runs_for_two(table: &str, student: FakeRunner) -> usize {
        let scratch = crate::store::Scratch::new().unwrap();
        let judge = Judge {
            cache: &Cache::open(&scratch.private(), Size(1 << 20), &scratch).unwrap(),
            reference: None,
        };
        let task = task_of(table);

        let first = judge.judge(&student, &task).verdicts;
        assert_eq!(judge.judge(&student, &task).verdicts, first);
        student.runs()
    }

    fn raising(message: &str) -> FakeRunner {
        let stderr = format!(
            "Traceback (most recent call last):\n  File \"driver.py\", line 1\nOSError: {message}\n"
        );
        let mut runner = FakeRunner::new(move |_| FakeRun::exiting(1, &stderr));
        let program = Arc::make_mut(&mut runner.track).programs.get_mut("main");
        program.unwrap().run = Some(vec!["python3".into()]);
        runner
    }

    #[test]
    fn one_run_settles_many_checks_and_is_cached_as_a_whole() {
        let student = || FakeRunner::new(|_| FakeRun::printing("pass\nno\npass"));

        let settled = statuses(&verdicts(THREE_PARTS, &student(), None));

        assert_eq!(settled, [Status::Passed, Status::Wrong, Status::Passed]);
        assert_eq!(runs_for_two(THREE_PARTS, student()), 1);
    }

    #[test]
    fn a_crash_is_the_verdict_of_all_the_checks_of_its_run() {
        let settled = statuses(&verdicts(THREE_PARTS, &raising("oh"), None));

        assert_eq!(settled, [Status::Crashed; 3]);
    }

    #[test]
    fn a_run_that_leaves_a_check_unsettled_gives_no_mark() {
        let student = FakeRunner::new(|_| FakeRun::printing("pass\npass"));

        assert_eq!(
            statuses(&verdicts(THREE_PARTS, &student, None)),
            [Status::GraderError; 3]
        );
    }

    #[test]
    fn what_the_machine_may_have_caused_is_not_cached() {
        let waited = FakeRunner::new(|_| FakeRun::ending(End::Over(Limit::Wall), ""));
        let looped = FakeRunner::new(|_| FakeRun::ending(End::Over(Limit::Cpu), ""));
        let fault = FakeRunner::that_may_not_build(|_| Err(Error::Grader("no disk".into()).into()));

        assert_eq!(runs_for_two(OUTPUT, waited), 2);
        assert_eq!(runs_for_two(OUTPUT, fault), 2);
        assert_eq!(runs_for_two(OUTPUT, looped), 1);
    }

    #[test]
    fn the_words_of_a_hint_or_an_answer_do_not_decide_what_is_cached() {
        let table = format!("{OUTPUT}\nhint = 'No such file or directory, or SIGKILL?'");
        let student = FakeRunner::new(|_| FakeRun::printing("it does not exist"));

        assert_eq!(runs_for_two(&table, student), 1);
    }

    #[test]
    fn a_crash_that_the_reference_shares_is_the_courses_whatever_it_says() {
        for message in [
            "data.txt is absent",
            "data.txt is missing",
            "no file matches *.txt",
        ] {
            let reference = raising(message).with_source("reference");

            let shared = verdicts(OUTPUT, &raising(message), Some(&reference));
            let own = verdicts(OUTPUT, &raising("something else"), Some(&reference));

            assert_eq!(statuses(&shared), [Status::GraderError], "{message}");
            assert_eq!(statuses(&own), [Status::GraderError], "{message}");
        }
    }

    fn printing(words: &'static str, language: &str) -> FakeRunner {
        let mut runner = FakeRunner::new(move |_| FakeRun::printing(words));
        Arc::make_mut(&mut runner.track).language = Language::named(language);
        runner
    }

    #[test]
    fn only_the_checks_that_both_fail_are_withheld() {
        let reference = printing("no\nno\npass", "c");

        let found = verdicts(
            THREE_PARTS,
            &printing("pass\nodd\nodd", "c"),
            Some(&reference),
        );

        assert_eq!(
            statuses(&found),
            [Status::Passed, Status::GraderError, Status::Wrong]
        );
    }

    #[test]
    fn a_reference_in_another_language_speaks_only_for_the_answers() {
        let student = printing("no", "rust");
        let broken = FakeRunner::that_may_not_build(|_| Err(Error::Grader("no cc".into()).into()));

        let by_answer = verdicts(OUTPUT, &student, Some(&printing("neither", "c")));
        let by_machine = verdicts(OUTPUT, &student, Some(&broken));

        assert_eq!(statuses(&by_answer), [Status::GraderError]);
        assert_eq!(statuses(&by_machine), [Status::Wrong]);
    }

    #[test]
    fn a_refusal_is_the_students_unless_the_reference_meets_it_or_there_is_none() {
        let table = "kind = 'sequence'\ncases = [{ steps = ['a -> 1'] }]";
        let refusing = FakeRunner::new(|_| FakeRun {
            answers: "!x\n".into(),
            ..FakeRun::exiting(70, "")
        });
        let right = FakeRunner::new(|asked| asked.probe(|_| Some("1".into())));

        let found = [Some(&right), Some(&refusing), None].map(|reference| {
            verdicts(table, &refusing, reference.map(|it| it as &dyn Runner))[0].status()
        });

        assert_eq!(
            found,
            [Status::Crashed, Status::GraderError, Status::GraderError]
        );
    }

    #[test]
    fn a_verdict_near_its_limit_is_not_cached() {
        let runs = [3900, 4100, 5900, 6000].map(|millis| {
            let mut run = FakeRun::printing("yes");
            run.usage.cpu = std::time::Duration::from_millis(millis);
            if run.usage.cpu > Limits::RUN.cpu.0 {
                run.end = End::Over(Limit::Cpu);
            }
            runs_for_two(OUTPUT, FakeRunner::new(move |_| run.clone()))
        });

        assert_eq!(runs, [1, 2, 2, 1]);
    }

    #[test]
    fn a_file_that_the_reference_lacks_too_is_still_the_students_to_hand_in() {
        let lacking = FakeRunner::that_may_not_build(|_| crate::build::missing("extra.c").fail());

        assert_eq!(
            statuses(&verdicts(OUTPUT, &lacking, Some(&lacking))),
            [Status::BuildFailed]
        );
    }

    #[test]
    fn a_hint_goes_only_with_the_checks_that_fail() {
        let student = FakeRunner::new(|_| FakeRun::printing("pass\nno\npass"));

        let found = verdicts(
            &format!("{THREE_PARTS}\nhint = 'Look again.'"),
            &student,
            None,
        );

        let details: Vec<usize> = found.iter().map(|verdict| verdict.details.len()).collect();
        assert_eq!(details, [0, 1, 0]);
    }

    /// The line that a segmentation fault gets, if a sanitized run reports this.
    fn line_of_crash(report: &'static str) -> Option<u32> {
        let student = FakeRunner::new(move |asked| {
            if asked.mode != BuildMode::Sanitized {
                return FakeRun::ending(End::Signalled(libc::SIGSEGV), "");
            }
            FakeRun {
                leak_checker: Some(LeakChecker::Works),
                ..FakeRun::exiting(1, report)
            }
        });
        let judge = Judge {
            cache: &Cache::default(),
            reference: None,
        };
        let task = task_of(OUTPUT);

        let mut crash = judge.judge(&student, &task).verdicts.remove(0);
        judge.place_crashes(&student, &task, std::slice::from_mut(&mut crash));

        assert_eq!(crash.status(), Status::Crashed);
        crash.location.map(|place| place.line)
    }

    #[test]
    fn a_crash_gets_the_line_of_a_fault_that_can_explain_it() {
        let null = "own.c:7:3: runtime error: load of null pointer of type 'int'\n";
        let overflow = "own.c:7:3: runtime error: signed integer overflow\n";
        let leak = "==1==ERROR: LeakSanitizer: detected memory leaks\n #0 0x1 in f own.c:7\n";

        assert_eq!(line_of_crash(null), Some(7));
        assert_eq!(line_of_crash(overflow), None);
        assert_eq!(line_of_crash(leak), None);
    }
}
