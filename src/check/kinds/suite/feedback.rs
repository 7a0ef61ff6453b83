//! Turns what a driver says of a test into a verdict: the assertion, the values, the student's
//! line, and what the code printed.

use super::excerpt::Excerpt;
use super::harness::Harness;
use super::sides;
use super::written::Written;
use crate::build;
use crate::check::kinds::output::{Comparison, explain};
use crate::check::run::{Finished, Subject};
use crate::language::framework::{
    Compared, Driver, Failure, FailureKind, Found, Frame, Framework, MARK, Value,
};
use crate::results::{
    BuildFailure, Crash, GraderFault, Location, Mistake, Overrun, Points, Target, TestFault,
    Verdict,
};
use crate::sandbox::{Limit, Stream};
use crate::store::Blob;
use crate::support::error::Result;
use crate::support::files::base_name;
use crate::support::text::{self, clip};
use regex::Regex;
use std::sync::LazyLock;

/// A value that is longer goes through the diff.
const LONGEST_INLINE: usize = 50;

/// What later tests print after so much is not shown.
const MOST_READ: u64 = 16 << 20;

/// An address differs from run to run.
static ADDRESS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r" at 0x[0-9a-f]{6,}").expect("a valid pattern"));

/// What a run printed on stdout and on stderr, cut at the driver's marks.
pub struct Printed {
    streams: [Vec<String>; 2],
    /// What follows the last mark of each.
    ends: [String; 2],
}

pub type Section<'a> = [&'a str; 2];

impl Printed {
    pub fn by(finished: &Finished, driver: &dyn Driver) -> Result<Printed> {
        let run = &finished.run;
        let mut printed = Printed {
            streams: Default::default(),
            ends: Default::default(),
        };
        for (index, stream) in [Stream::Stdout, Stream::Stderr].into_iter().enumerate() {
            let all = run.without_folder(&run.start(stream, MOST_READ)?);
            printed.streams[index] = text::owned(all.split(MARK));
            let tail = run.tail(stream)?;
            printed.ends[index] = tail.rsplit(MARK).next().unwrap_or_default().into();
        }

        for section in printed.streams[0].iter_mut().chain([&mut printed.ends[0]]) {
            *section = driver.without_own_words(section).to_owned();
        }
        // A sanitizer's report is put into words elsewhere.
        if finished.leak_checker.is_some() {
            printed.ends[1].clear();
        }
        Ok(printed)
    }

    pub fn after(&self, marks: usize) -> Section<'_> {
        let streams = self.streams.each_ref();
        streams.map(|sections| sections.get(marks).map_or("", String::as_str))
    }

    pub fn last(&self) -> Section<'_> {
        self.ends.each_ref().map(String::as_str)
    }
}

pub struct Feedback<'a> {
    pub subject: &'a Subject<'a>,
    pub harness: &'a Harness,
    pub framework: &'a Framework,
}

impl Feedback<'_> {
    pub fn of_pass(&self, test: &Found, share: Option<f64>, printed: Section) -> Verdict {
        let Some(share) = share.and_then(Points::share).filter(|it| *it < Points::ONE) else {
            return Verdict::passed();
        };
        let mut verdict = wrong(test, TestFault::Partial(share));
        verdict.partial = Some(share);
        with_printed(verdict, printed)
    }

    pub fn of_absence(&self, test: &Found) -> Verdict {
        wrong(test, TestFault::NotRun)
    }

    /// `ending` is the crash, the exit or the limit that hit it.
    pub fn of_ending(&self, test: &Found, ending: &Verdict, printed: Section) -> Verdict {
        let written = self.written(test);
        let whole_test = Vec::from_iter(written.as_ref().map(Written::whole_test));
        let verdict = with_excerpts(within(test, ending.clone()), test, whole_test, written);
        with_printed(verdict, printed)
    }

    pub fn of_failure(&self, test: &Found, failure: &Failure, printed: Section) -> Verdict {
        if let Some(verdict) = self.of_broken_code(failure) {
            return verdict;
        }
        let mut verdict = self.of_failed_test(test, failure, printed);
        verdict.partial = failure
            .share
            .and_then(Points::share)
            .filter(|it| *it > Points::ZERO);
        verdict
    }

    fn of_failed_test(&self, test: &Found, failure: &Failure, printed: Section) -> Verdict {
        let excerpts = self.excerpts(failure);
        let message = ADDRESS.replace_all(failure.message.trim(), "");

        let mut verdict = match failure.kind {
            FailureKind::Veiled => return assertion(test, &message),
            FailureKind::Assertion => {
                let statement = excerpts.last().map_or("", |it| &it.statement);
                self.of_assertion(test, failure, statement)
                    .unwrap_or_else(|| assertion(test, &message))
            }
            FailureKind::Skip => wrong(test, TestFault::Skipped),
            FailureKind::EqualsAnything => {
                let type_name = clip(&*message, 60);
                wrong(test, TestFault::EqualsAnything { type_name })
            }
            FailureKind::Tampering => {
                let part = clip(&*message, 60);
                wrong(test, TestFault::Tampering { part })
            }
            FailureKind::OutOfMemory => Verdict::of(Overrun::AskedFor(
                self.subject.limits.allowance(Limit::Memory),
            )),
            FailureKind::Error | FailureKind::Syntax | FailureKind::MissingModule => {
                let message = error_in_words(failure);
                Verdict::of(Crash::Uncaught { message })
            }
        };

        verdict = with_remark(verdict, failure.remark.as_deref());
        verdict.may_not_repeat = failure.kind == FailureKind::MissingModule;
        let verdict = with_excerpts(within(test, verdict), test, excerpts, self.written(test));
        with_printed(
            self.subject.placed(verdict, self.own_lines(failure)),
            printed,
        )
    }

    /// A failure while the tests are listed.
    pub fn of_loading(&self, failure: &Failure) -> Verdict {
        self.of_broken_code(failure).unwrap_or_else(|| {
            let message = error_in_words(failure);
            Verdict::of(Crash::Uncaught { message })
        })
    }

    /// The verdict, if the code or a file of tests cannot be loaded at all.
    fn of_broken_code(&self, failure: &Failure) -> Option<Verdict> {
        let location = self.own_lines(failure).into_iter().next();
        match (failure.kind, &location) {
            (FailureKind::MissingModule, _) => {
                if let Some(verdict) = self.of_missing_module(&failure.message, location.is_some())
                {
                    return Some(verdict);
                }
            }
            (FailureKind::Syntax, Some(Location { file, .. })) => {
                let lines = text::head(failure.message.trim_end().as_bytes(), 6, 200);
                let first = build::first_error(&failure.message, self.subject.runner.files());
                let (file, error) = (file.clone(), first.and_then(|it| it.error));
                let reason = BuildFailure::DoesNotCompile { file, error };
                return Some(Verdict::of(reason).lines("", lines).at(location));
            }
            _ => {}
        }

        let tests = text::escape(failure.loading.as_ref()?);
        let file = location.as_ref().map_or(tests, |it| it.file.clone());
        let message = error_in_words(failure);
        let mut verdict = Verdict::of(BuildFailure::DoesNotLoad { file, message });
        if location.is_some() && failure.kind != FailureKind::MissingModule {
            verdict =
                verdict.text("Code outside any function runs when the tests import the file.");
        }
        verdict.may_not_repeat = failure.kind == FailureKind::MissingModule;
        Some(verdict.at(location))
    }

    /// `None` if it is the student's own code that asks for a module which nobody has.
    fn of_missing_module(&self, module: &str, is_own_import: bool) -> Option<Verdict> {
        let path = module.replace('.', "/");
        let is_the_module = |file: &&String| {
            let below = format!("/{file}");
            below.ends_with(&format!("/{path}.py")) || below.contains(&format!("/{path}/"))
        };

        if let Some(file) = self.harness.references_files.iter().find(is_the_module) {
            let pattern = text::escape(file);
            return Some(Verdict::of(BuildFailure::Missing { pattern }));
        }
        let name = clip(module, 60);
        (!is_own_import).then(|| Verdict::of(GraderFault::NoSuchModule { name }))
    }

    /// `None` if the framework's own message says more.
    fn of_assertion(&self, test: &Found, failure: &Failure, statement: &str) -> Option<Verdict> {
        let compared = failure.compared.clone();
        let compared =
            compared.or_else(|| self.framework.driver.compared_in(failure.message.trim()))?;

        let verdict = match sides::expected_and_actual(&compared, statement) {
            Some((expected, actual)) => difference(test, expected, actual)?,
            None => inequality(test, &compared)?,
        };
        Some(with_remark(verdict, compared.remark.as_deref()))
    }

    /// The student's lines, the innermost first.
    fn own_lines(&self, failure: &Failure) -> Vec<Location> {
        let own = self.subject.runner.files();
        let places = failure.frames.iter().filter_map(|frame| {
            let mut names = own.keys().chain(self.harness.files.keys());
            let file =
                file_of(frame, &mut names).filter(|it| !self.harness.files.contains_key(*it))?;
            Some(Location {
                file: text::escape(file),
                line: frame.line,
            })
        });
        places.collect()
    }

    /// The test's own lines, and then those of any helper in which the assertion is.
    fn excerpts(&self, failure: &Failure) -> Vec<Excerpt> {
        let files = &self.harness.files;
        let mut excerpts = Vec::new();
        for frame in failure.frames.iter().rev() {
            if let Some(name) = file_of(frame, &mut files.keys()) {
                let source = files[name].text().unwrap_or_default();
                excerpts.extend(Excerpt::at(
                    name,
                    &source,
                    frame.line,
                    failure.statement.as_deref(),
                ));
            }
        }

        if excerpts.len() > 2 {
            excerpts.drain(1..excerpts.len() - 1);
        }
        excerpts.dedup_by(|inner, outer| outer.lines.ends_with(&inner.lines));
        excerpts
    }

    fn written(&self, test: &Found) -> Option<Written> {
        Written::of(test, &self.harness.files, self.framework)
    }
}

/// Java knows a file by its package, which need not be its folder.
fn file_of<'a>(frame: &Frame, names: &mut dyn Iterator<Item = &'a String>) -> Option<&'a String> {
    let path = frame.file.trim_start_matches("./");
    let is_by_package = path.ends_with(".java");

    let alike =
        names.filter(|it| *it == path || (is_by_package && base_name(it) == base_name(path)));
    alike.max_by_key(|name| name.ends_with(path))
}

/// `None` if the two read the same.
fn difference(test: &Found, expected: &Value, actual: &Value) -> Option<Verdict> {
    let shown = [expected, actual].map(|it| ADDRESS.replace_all(&it.shown, ""));
    if shown[0] == shown[1] && expected.text == actual.text {
        return None;
    }
    if ![expected, actual].into_iter().any(is_long) {
        let [expected, actual] = shown.map(|it| text::escape(&*it));
        return Some(wrong(test, TestFault::Differs { expected, actual }));
    }

    let [expected, actual] = match (&expected.text, &actual.text) {
        (Some(expected), Some(actual)) => [expected, actual].map(Blob::new),
        _ => shown.map(|it| Blob::new(&*it)),
    };
    let diff = explain(&Target::Stdout, &Comparison::default(), &expected, &actual);
    let mut verdict = wrong(test, TestFault::DiffersAtLength);
    verdict.details = diff.ok()??.details;
    if actual.len == 0 {
        verdict = verdict.text("The result is empty.");
    }
    Some(verdict)
}

/// The diff calls one side the expected one, so it is not for these.
fn inequality(test: &Found, compared: &Compared) -> Option<Verdict> {
    let sides = [&compared.left, &compared.right];
    let [left, right] = sides.map(|it| text::escape(&*ADDRESS.replace_all(&it.shown, "")));
    let is_plain = left != right && !sides.into_iter().any(is_long);
    is_plain.then(|| wrong(test, TestFault::Unequal { left, right }))
}

fn is_long(value: &Value) -> bool {
    value.shown.chars().count() > LONGEST_INLINE || value.shown.contains('\n')
}

fn error_in_words(failure: &Failure) -> String {
    let message = ADDRESS.replace_all(failure.message.trim(), "");
    match failure.kind {
        FailureKind::MissingModule => format!("there is no module {}", clip(&*message, 60)),
        FailureKind::Skip => "it skips the tests".into(),
        _ => clip(text::on_one_line(&message), 200),
    }
}

fn wrong(test: &Found, fault: TestFault) -> Verdict {
    let name = clip(&test.short_name, 100);
    within(test, Verdict::of(Mistake::Test { test: name, fault }))
}

fn within(test: &Found, verdict: Verdict) -> Verdict {
    Verdict {
        suite_test: Some(clip(&test.short_name, 100)),
        ..verdict
    }
}

/// A message of a few short lines is put on one.
fn assertion(test: &Found, message: &str) -> Verdict {
    let on_one_line = text::on_one_line(message);
    let (first, rest) = match message.split_once('\n') {
        Some(both) if on_one_line.len() > 2 * LONGEST_INLINE => both,
        _ => (on_one_line.as_str(), ""),
    };

    let message = clip(first.trim(), 200);
    let rest = text::head(rest.trim_matches('\n').as_bytes(), 10, 160);
    wrong(test, TestFault::Assertion { message }).lines("", rest)
}

fn with_remark(verdict: Verdict, remark: Option<&str>) -> Verdict {
    let remark = remark.unwrap_or_default().trim();
    verdict.lines("", text::head(remark.as_bytes(), 4, 200))
}

fn with_excerpts(
    mut verdict: Verdict,
    test: &Found,
    excerpts: Vec<Excerpt>,
    written: Option<Written>,
) -> Verdict {
    if let Some(title) = &test.title {
        verdict = verdict.text(format!("The test: {}", clip(title, 160)));
    }
    for (index, excerpt) in excerpts.into_iter().enumerate() {
        let title = match index {
            0 => excerpt.place.clone(),
            _ => format!("and then {}", excerpt.place),
        };
        verdict = verdict.lines(title, excerpt.marked_lines());
    }

    let set_up = written.map(|it| it.set_up());
    verdict.lines("after this set-up", set_up.unwrap_or_default())
}

fn with_printed(verdict: Verdict, [stdout, stderr]: Section) -> Verdict {
    verdict
        .lines(
            "it printed",
            text::tail(
                stdout.trim_start_matches('\n').trim_end().as_bytes(),
                8,
                160,
            ),
        )
        .lines(
            "it printed on stderr",
            text::tail(stderr.trim().as_bytes(), 5, 160),
        )
}
