//! Gives a check for each fault, which is passed if a sound test of the student's exposes it.

use super::faults::{self, Fault};
use super::feedback::{remark_on_starter, remarks, without_the_code};
use super::keys::{Keys, is_test, tests_and_code};
use super::rehearsal::{Rehearsal, failures_with_starter};
use super::trial::{Sifted, Trial};
use crate::build;
use crate::check::kind::{Kind, Part, Resolved};
use crate::check::kinds::suite::{Bench, Harness, Tried, Until};
use crate::check::resolver::{Answer, Resolver};
use crate::check::run::{Failed, Replay, Runner, Subject};
use crate::language::Track;
use crate::language::framework::Found;
use crate::language::plan::Program;
use crate::results::{Block, Choice, Judged, Mistake, OwnTestsFault, Status, Verdict, Visibility};
use crate::sandbox::Limits;
use crate::spec::{CheckSpec, Spec, read_folder};
use crate::store::{Digest, Files};
use crate::support::error::Result;
use crate::support::text::count;
use serde::{Deserialize, Serialize};
use std::ops::Not;

const USUAL_MAX_TESTS: usize = 100;

/// How often all is tried again, once a test has been seen to depend on chance.
const ROUNDS_AFTER_CHANCE: usize = 6;

#[derive(Clone, Serialize, Deserialize)]
pub struct OwnTests {
    harness: Harness,
    patterns: Vec<String>,
    code: Files,
    faults: Vec<Fault>,
    max_tests: usize,
    #[serde(default)]
    is_public: bool,
    /// Set for a public check, if any test that fits the reference should fit the starter too.
    #[serde(default)]
    has_whole_starter: bool,
    /// It has no code and no faults, and runs the tests on the student's own solution.
    #[serde(default, skip_serializing_if = "Not::not")]
    is_rehearsal: bool,
    /// In a rehearsal: the tests that the student has asked for by name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    picked: Vec<String>,
}

impl Kind for OwnTests {
    type Keys = Keys;

    const NAMES_A_PROGRAM: bool = false;

    fn answer_paths(keys: &Keys) -> Vec<&str> {
        keys.faults.iter().map(|it| it.as_str()).collect()
    }

    fn program_in(
        keys: &Keys,
        spec: &Spec,
        check: &CheckSpec,
        track: &Track,
    ) -> Result<Option<Program>> {
        let reference = spec.reference.as_ref().and_then(|it| read_folder(it).ok());
        let harness = keys.harness(&reference.unwrap_or_default(), spec, check, track)?;
        Ok(Some(harness.program(track)))
    }

    fn resolve(keys: &Keys, resolver: &Resolver) -> Result<Vec<Resolved<OwnTests>>> {
        let reference = resolver.reference_in_own_language()?;
        let (models, code) = tests_and_code(reference.files(), &keys.patterns());
        let harness = keys.harness(&models, resolver.spec, resolver.check, reference.track())?;
        if resolver.check.languages.len() > 1 {
            let help = format!("give it `languages = [\"{}\"]`", reference.track().language);
            return Err(resolver.error(
                "students' tests can run only on the reference's language",
                help,
            ));
        }
        if models.is_empty() || code.is_empty() {
            let problem = "the reference must have both these tests and the code that they test";
            let help = "its tests show that each fault can be exposed. Both must be among `files`";
            return Err(resolver.error_at(keys.tests.span(), problem, help));
        }

        let mut case = OwnTests {
            harness,
            patterns: keys.patterns(),
            faults: faults::planted(&keys.faults, &code, resolver)?,
            code,
            max_tests: keys.max_tests.map_or(USUAL_MAX_TESTS, usize::from),
            is_public: resolver.check.visibility == Visibility::Public,
            has_whole_starter: false,
            is_rehearsal: false,
            picked: Vec::new(),
        };
        case.has_whole_starter =
            case.is_public && case.fits_the_starter(reference, &models, resolver.check.limits);
        case.add_mutants(keys, reference, &models, resolver)?;
        if case.faults.is_empty() {
            return Err(resolver.error(
                "this check has no fault to expose",
                "give it `faults` or `mutants`",
            ));
        }

        let checks = case.faults.iter().map(|fault| Part {
            name: Some(fault.name.clone()),
            ..Part::WHOLE
        });
        let checks = checks.collect();
        Ok(vec![Resolved { case, checks }])
    }

    fn rehearsal(&self) -> Option<OwnTests> {
        Some(OwnTests {
            harness: self.harness.clone(),
            patterns: self.patterns.clone(),
            code: Files::new(),
            faults: Vec::new(),
            max_tests: self.max_tests,
            is_public: true,
            has_whole_starter: self.has_whole_starter,
            is_rehearsal: true,
            picked: Vec::new(),
        })
    }

    fn takes_as_tests(&self, file: &str) -> bool {
        is_test(file, &self.patterns)
    }

    fn own_program(&self, track: &Track) -> Option<Program> {
        Some(self.harness.program(track))
    }

    fn own_tools(&self, runner: &dyn Runner) -> Judged<Option<Digest>> {
        let subject = Subject::new(runner, "", Limits::RUN);
        if self.is_rehearsal {
            return self.rehearsal_on(&subject)?.key().map(Some);
        }
        let (tests, _) = tests_and_code(runner.files(), &self.patterns);
        self.trial(&subject, &tests).key().map(Some)
    }

    fn build_failures(&self, subject: &Subject) -> Judged<Vec<Verdict>> {
        if !self.is_rehearsal {
            return Ok(Vec::new());
        }
        self.rehearsal_on(subject)?.build_failures()
    }

    fn replay(&self, subject: &Subject, _: &Failed) -> Judged<Option<Replay>> {
        if !self.is_rehearsal {
            return Ok(None);
        }
        self.rehearsal_on(subject)?.replay()
    }

    fn judge(&self, subject: &Subject) -> Judged<Vec<Verdict>> {
        let (tests, _) = tests_and_code(subject.runner.files(), &self.patterns);
        if tests.is_empty() {
            return build::missing(&self.patterns[0]).fail();
        }
        if self.is_rehearsal {
            return Ok(vec![self.rehearse(subject, &tests)?]);
        }
        let trial = self.trial(subject, &tests);

        let mut sifted = trial.sound_tests()?;
        let exposed = self.exposed(&trial, &mut sifted)?;
        self.note_failure_on_own_code(subject, &sifted.sound);
        let mut remarks = remarks(&sifted, &tests)?;
        remarks.extend(remark_on_starter(&tests, subject.runner.track()));
        if sifted.sound.is_empty() {
            let mut verdict = match (sifted.failures.first(), sifted.unsound.is_empty()) {
                (Some(failure), true) => return without_the_code(failure, &tests).fail(),
                (None, true) => Verdict::of(Mistake::OwnTests(OwnTestsFault::NoneFound)),
                (_, false) => Verdict::of(Mistake::OwnTests(OwnTestsFault::NonePasses)),
            };
            verdict.details = remarks;
            return verdict.fail();
        }

        let verdicts = self.faults.iter().zip(exposed).map(|(fault, is_exposed)| {
            if is_exposed {
                return Verdict::passed();
            }
            let reason = OwnTestsFault::NotExposed {
                fault: fault.name.clone(),
            };
            let mut verdict =
                Verdict::of(Mistake::OwnTests(reason)).lines("", fault.change.clone());
            verdict.details.extend(remarks.clone());
            verdict.may_not_repeat = sifted.unsound.iter().any(|it| it.verdict.may_not_repeat);
            verdict
        });
        Ok(verdicts.collect())
    }
}

impl OwnTests {
    pub fn pick(&mut self, name: &str) {
        self.picked.push(name.to_owned());
    }

    fn rehearsal_on<'a>(&'a self, subject: &'a Subject) -> Result<Rehearsal<'a>> {
        let (tests, _) = tests_and_code(subject.runner.files(), &self.patterns);
        Ok(Rehearsal {
            bench: Bench::of_tests_on_own_code(subject, &self.harness, &tests)?,
            max_tests: self.max_tests,
            picked: &self.picked,
        })
    }

    /// For a student who never runs `check`. Its runs are apart, so that no verdict rests on them.
    fn note_failure_on_own_code(&self, subject: &Subject, sound: &[Found]) {
        let apart = Subject::new(subject.runner, "", subject.limits);
        let Ok(rehearsal) = self.rehearsal_on(&apart) else {
            return;
        };

        // Students read notes, so that of a hidden check must not tell which tests are sound.
        let is_wanted = |test: &Found| {
            let mut own = sound.iter();
            !self.is_public || own.any(|it| is_same(it, test) || it.within == Some(test.id.clone()))
        };
        if let Some(failure) = rehearsal.first_failure(is_wanted) {
            subject.choices.borrow_mut().push(Choice::OwnTestFails {
                failure: failure.explain().headline(),
                is_sound: self.is_public,
            });
        }
    }

    /// Tests that build with the student's code, and not with the starter, would earn nothing.
    fn rehearse(&self, subject: &Subject, tests: &Files) -> Judged<Verdict> {
        let rehearsal = self.rehearsal_on(subject)?;
        if self.has_whole_starter && rehearsal.build_failures()?.is_empty() {
            let mut failures = self.with_starter(subject, tests)?.into_iter();
            if let Some(mut misfit) = failures.find(|it| it.status() == Status::BuildFailed) {
                let text = "Your tests use something that only your solution has. The course runs \
                            them on its own solutions, so use only what the starter has.";
                misfit.details.insert(0, Block::Text { text: text.into() });
                return Ok(misfit);
            }
        }
        rehearsal.verdict()
    }

    fn with_starter(&self, subject: &Subject, tests: &Files) -> Judged<Vec<Verdict>> {
        let (_, starter) = tests_and_code(&subject.runner.track().starter, &self.patterns);
        failures_with_starter(subject, &self.harness, tests, starter)
    }

    /// Whether the starter declares all that the reference's tests use.
    fn fits_the_starter(&self, reference: &dyn Runner, models: &Files, limits: Limits) -> bool {
        let starter = &reference.track().starter;
        let subject = Subject::new(reference, "", limits);
        self.code.keys().all(|name| starter.contains_key(name))
            && self
                .with_starter(&subject, models)
                .is_ok_and(|failures| failures.is_empty())
    }

    fn trial<'a>(&'a self, subject: &'a Subject, tests: &'a Files) -> Trial<'a> {
        Trial {
            subject,
            harness: &self.harness,
            tests,
            code: &self.code,
            max_tests: self.max_tests,
        }
    }

    fn add_mutants(
        &mut self,
        keys: &Keys,
        reference: &dyn Runner,
        models: &Files,
        resolver: &Resolver,
    ) -> Result<()> {
        let Some(wanted) = &keys.mutants else {
            return Ok(());
        };
        let subject = Subject::new(reference, "", resolver.check.limits);
        let trial = self.trial(&subject, models);
        let terms = (
            resolver.random().rand_u64(),
            resolver.check.visibility,
            self.max_tests,
        );

        let key = trial
            .key()
            .map(|built_from| ("mutants", built_from, **wanted, terms));
        let mutants: Vec<Fault> = resolver.remember(key, || {
            faults::mutants(**wanted, &trial, resolver).map(Answer::Lasting)
        })?;
        if mutants.len() < **wanted {
            let problem = format!(
                "the reference's tests expose only {}",
                count(mutants.len(), "mutant")
            );
            let help = "ask for no more than that, or give the reference more tests";
            return Err(resolver.error_at(wanted.span(), problem, help));
        }

        self.faults.extend(mutants);
        Ok(())
    }

    /// For each fault, whether a test fails on it each time, and passes on the right solution both
    /// before and after. A test that does not is no longer sound.
    fn exposed(&self, trial: &Trial, sifted: &mut Sifted) -> Judged<Vec<bool>> {
        let mut suspects = Vec::new();
        for fault in &self.faults {
            suspects.push(tests_of(trial.failing(
                &fault.files,
                &sifted.sound,
                Until::ATimeOut,
            )?));
        }

        let mut rounds = 1;
        let mut round = 0;
        while round < rounds {
            for unsteady in trial.failing(&Files::new(), &sifted.sound, Until::TheEnd)? {
                sifted.sound.retain(|test| !is_same(test, &unsteady.test));
                sifted.unsound.push(unsteady);
                rounds = ROUNDS_AFTER_CHANCE;
            }
            round += 1;
        }

        let mut exposed = Vec::new();
        for (fault, mut tests) in self.faults.iter().zip(suspects) {
            tests.retain(|test| sifted.sound.iter().any(|sound| is_same(sound, test)));
            for _ in 0..rounds {
                tests = tests_of(trial.failing(&fault.files, &tests, Until::ATimeOut)?);
            }
            exposed.push(!tests.is_empty());
        }
        Ok(exposed)
    }
}

fn tests_of(tried: Vec<Tried>) -> Vec<Found> {
    tried.into_iter().map(|it| it.test).collect()
}

fn is_same(a: &Found, b: &Found) -> bool {
    (&a.file, &a.id) == (&b.file, &b.id)
}
