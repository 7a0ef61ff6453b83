//! One piece of grading. It has a deadline, can be cancelled, and starts with a fresh look at the
//! machine's toolchains.

use super::assignment::Assignment;
use super::blame;
use super::frozen::{Expected, ReferenceDoes};
use super::grading::Grader;
use super::judge::{Judge, Reference};
use super::schedule;
use crate::build::{BuildContext, Builder};
use crate::check::{Oracle, Runner};
use crate::intake::HandIn;
use crate::language::Track;
use crate::results::{Submission, Verdict};
use crate::sandbox::Sandbox;
use crate::store::{Digest, Files};
use crate::support::error::Result;
use crate::support::memo::Memo;
use crate::support::parallel;
use crate::support::stop::Stop;
use std::sync::Arc;

pub type OnOpen = dyn Fn(&Track, &Files) + Send + Sync;

pub struct Job {
    pub expected: Arc<Expected>,
    /// For the spec's author. They may name hidden files.
    pub warnings: Vec<String>,
    pub threads: usize,
    /// Each hand-in gets its own verdicts, however the reference does. This is for a job that tries
    /// the reference as a hand-in, and so reports its failures itself.
    pub trusts_reference: bool,
    /// Whether the reference helps to explain a failure. A bundle's time is short, and its reports
    /// are the same as a handout's.
    pub asks_reference: bool,
    /// It is shown each hand-in's files, as they are graded.
    pub on_open: Option<Box<OnOpen>>,
    reference: Option<Builder>,
    references_verdicts: Memo<Digest, Vec<Verdict>>,
    context: Arc<BuildContext>,
    assignment: Assignment,
}

/// How the reference did in one check.
pub struct ReferenceResult {
    pub check: String,
    pub is_extra_credit: bool,
    pub verdict: Verdict,
}

impl ReferenceResult {
    /// Whether it withholds the mark of a hand-in that fails the same check.
    pub fn withholds_marks(&self) -> bool {
        blame::counts_against_the_course(&self.verdict)
    }
}

impl Job {
    /// Works out the assignment's answers, unless an earlier job has. Once `stop` says so, what is
    /// running is ended, and each mark that is not yet settled is withheld.
    pub fn start(assignment: &Assignment, stop: Stop) -> Result<Job> {
        let engine = &assignment.engine;
        let context = Arc::new(engine.build_context(assignment.build_limits(), stop)?);
        let reference = assignment
            .reference()
            .map(|(track, files)| Builder::new(&context, Arc::clone(track), files.clone()));

        let oracle = oracle(&context, reference.as_ref());
        let resolution = assignment.resolve(oracle, engine.threads())?;

        Ok(Job {
            asks_reference: resolution.expected.reference.is_none(),
            expected: resolution.expected,
            warnings: resolution.warnings,
            threads: engine.threads(),
            trusts_reference: false,
            on_open: None,
            reference,
            references_verdicts: Memo::default(),
            context,
            assignment: assignment.clone(),
        })
    }

    /// The submissions come back in the order of `hand_ins`, and are the same for any number of
    /// threads. `progress` is told how many more tasks are done, out of all those of
    /// [`Expected::tasks`] for each hand-in.
    pub fn grade(&self, hand_ins: &[HandIn], progress: &(dyn Fn(usize) + Sync)) -> Vec<Submission> {
        let grader = Grader {
            expected: &self.expected,
            judge: self.judge(),
            make_runner: &|track, files| {
                if let Some(on_open) = &self.on_open {
                    on_open(&track, &files);
                }
                Box::new(self.builder(track, files))
            },
            stop: self.sandbox().stop(),
            diagnoses: self.assignment.engine.diagnoses(),
            progress,
        };
        schedule::grade_all(&grader, hand_ins, self.threads)
    }

    pub fn grade_one(&self, hand_in: &HandIn) -> Submission {
        self.grade(std::slice::from_ref(hand_in), &|_| {}).remove(0)
    }

    pub fn judge(&self) -> Judge<'_> {
        let reference = as_runner(self.reference.as_ref()).map(|runner| Reference {
            runner,
            verdicts: &self.references_verdicts,
            explains: self.asks_reference,
            is_trusted: self.trusts_reference,
        });
        Judge {
            cache: &self.context.cache,
            reference,
        }
    }

    /// Tries the reference on every task of its language.
    pub fn try_reference(&self) {
        let tasks: Vec<_> = self.expected.tasks().collect();
        parallel::map(&tasks, self.threads, |task| {
            task.span().in_scope(|| self.judge().try_reference(task));
        });
    }

    /// The checks that the reference has been tried on so far, and has not passed.
    pub fn reference_failures(&self) -> Vec<ReferenceResult> {
        let mut failures = Vec::new();
        if self.references_verdicts.is_empty() {
            return failures;
        }

        for test in &self.expected.tests {
            for task in &test.tasks {
                if !self.references_verdicts.is_ready(&task.key()) {
                    continue;
                }
                let verdicts = self.judge().try_reference(task).unwrap_or_default();
                for (check, verdict) in task.checks.iter().zip(verdicts) {
                    failures.push(ReferenceResult {
                        check: check.name.clone(),
                        is_extra_credit: test.terms.extra,
                        verdict,
                    });
                }
            }
        }
        failures.retain(|result| !result.verdict.is_pass());
        failures
    }

    /// The cases, with a record of how the reference does in each check, for grading without it.
    pub fn expected_with_record(&self) -> Expected {
        let mut expected = Expected::clone(&self.expected);
        for task in expected.tasks_mut() {
            let verdicts = self.judge().try_reference(task).unwrap_or_default();
            for (check, verdict) in task.checks.iter_mut().zip(verdicts) {
                if verdict.is_pass() {
                    check.reference = Some(ReferenceDoes::Pass);
                } else if blame::is_lasting(&verdict) {
                    check.reference = Some(ReferenceDoes::Fail);
                }
            }
        }
        expected
    }

    pub fn builder(&self, track: Arc<Track>, files: Files) -> Builder {
        Builder::new(&self.context, track, files)
    }

    pub fn sandbox(&self) -> &Sandbox {
        &self.context.sandbox
    }

    /// The cases with the answers that the reference gives now, whatever it gave before.
    pub fn ask_reference_again(&self) -> Result<Arc<Expected>> {
        let oracle = Oracle {
            afresh: true,
            ..oracle(&self.context, self.reference.as_ref())
        };
        Ok(self.assignment.resolve(oracle, self.threads)?.expected)
    }
}

fn oracle<'a>(context: &'a BuildContext, reference: Option<&'a Builder>) -> Oracle<'a> {
    Oracle {
        reference: as_runner(reference),
        cache: &context.cache,
        scratch: context.sandbox.scratch(),
        afresh: false,
    }
}

fn as_runner(builder: Option<&Builder>) -> Option<&dyn Runner> {
    Some(builder?)
}

/// These run shell scripts in the real sandbox.
#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::host::Engine;
    use crate::engine::testing::engine;
    use crate::results::{GraderFault, Points, Reason, Withheld};
    use crate::spec::Spec;
    use crate::store::Blob;
    use crate::support::stop::Stopped;
    use std::thread;
    use std::time::Duration;

    const SPEC: &str = "format = 1\nname = 'a'\n\
                        [language.sh]\nfiles = ['own.sh']\nprograms.main.run = ['sh', 'own.sh']\n\
                        [[test]]\nname = 't'\npoints = 1\n\
                        [[test.check]]\nkind = 'output'\nprogram = 'main'\nstdout = \"yes\\n\"\n\
                        limits.wall = '60s'\n";

    /// It would pass, but only long after any test has stopped it.
    const SLOW: &str = "sleep 30; echo yes";

    fn assignment(engine: &Engine) -> Assignment {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("spec.toml"), SPEC).unwrap();
        let spec = Arc::new(Spec::load(folder.path()).unwrap());
        Assignment::of_spec(engine, &spec, &[]).unwrap()
    }

    fn grade(assignment: &Assignment, script: &str, stop: Stop) -> Submission {
        let files = Files::from([("own.sh".into(), Blob::new(script))]);
        let job = Job::start(assignment, stop).unwrap();
        job.grade_one(&HandIn::of_files("ada", &files))
    }

    fn withheld_for(why: Stopped) -> Withheld {
        Withheld::Grader(Reason::GraderError(GraderFault::Stopped(why)))
    }

    #[test]
    fn threads_share_an_assignment_and_each_gets_its_own_mark() {
        let assignment = assignment(&engine());

        let threads = ["yes", "no", "yes", "no"].map(|word| {
            let assignment = assignment.clone();
            let script = format!("echo {word}");
            thread::spawn(move || grade(&assignment, &script, Stop::without_deadline()).score())
        });

        let scores = threads.map(|thread| thread.join().unwrap().unwrap());
        assert_eq!(
            scores,
            [Points::ONE, Points::ZERO, Points::ONE, Points::ZERO]
        );
    }

    #[test]
    fn a_deadline_withholds_the_mark_and_leaves_the_engine_usable() {
        let assignment = assignment(&engine());

        let late = grade(&assignment, SLOW, Stop::after(Duration::from_millis(300)));
        let next = grade(&assignment, "echo yes", Stop::without_deadline());

        assert_eq!(late.withheld(), Some(&withheld_for(Stopped::OutOfTime)));
        assert_eq!(next.score(), Some(Points::ONE));
    }

    #[test]
    fn cancelling_one_job_leaves_another_alone() {
        let assignment = assignment(&engine());
        let stop = Stop::without_deadline();

        thread::scope(|scope| {
            let cancelled = scope.spawn(|| grade(&assignment, SLOW, stop.clone()));
            let other =
                scope.spawn(|| grade(&assignment, "sleep 1; echo yes", Stop::without_deadline()));
            thread::sleep(Duration::from_millis(300));
            stop.cancel();

            let cancelled = cancelled.join().unwrap();
            assert_eq!(
                cancelled.withheld(),
                Some(&withheld_for(Stopped::Cancelled))
            );
            assert_eq!(other.join().unwrap().score(), Some(Points::ONE));
        });
    }

    #[test]
    fn the_scratch_folder_goes_with_the_last_user_of_the_engine() {
        let job = Job::start(&assignment(&engine()), Stop::without_deadline()).unwrap();
        let folder = job.sandbox().scratch().private();
        assert!(folder.exists());

        drop(job);

        assert!(!folder.exists());
    }
}
