//! Finds a suite's tests by running it on the reference, and freezes those that a table picks.

use super::bench::Bench;
use super::conceal;
use super::harness::Harness;
use super::keys::{Keys, visibility_of};
use super::patterns;
use super::session::Until;
use super::sources;
use crate::check::kind::Part;
use crate::check::resolver::{Answer, Resolver};
use crate::check::run::{Runner, Subject};
use crate::language::Track;
use crate::language::framework::{Found, Framework};
use crate::results::{Judged, Mistake, Points, Reason, Status, TestFault, Verdict, Visibility};
use crate::spec::{COMMON_KEYS, CheckSpec, Spec, plain};
use crate::store::Files;
use crate::support::error::Result;
use crate::support::text::{self, count, escape};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The tests of one visibility, with files that hold no more hidden ones.
pub struct Share {
    pub harness: Harness,
    pub tests: Vec<Found>,
    pub checks: Vec<Part>,
}

#[derive(Serialize, Deserialize)]
struct Discovered {
    tests: Vec<Found>,
    /// Those that the reference skips, or that are expected to fail.
    skipped: Vec<Found>,
}

/// Another table that may pick from the same files.
struct Sibling {
    keys: Keys,
    files: Files,
    visibility: Visibility,
}

/// All of a table that is known without running anything.
pub fn harness_of(keys: &Keys, spec: &Spec, check: &CheckSpec, track: &Track) -> Result<Harness> {
    let source = &spec.source;
    if keys.sources.is_empty() {
        let help = "list the course's files of tests";
        return Err(source.error(keys.sources.span(), "`sources` is empty", help));
    }
    if let Some(weight) = keys.weights.values().find(|it| ***it < Points::ZERO) {
        return Err(source.error(
            weight.span(),
            "a weight cannot be negative",
            "write 0 or more",
        ));
    }

    let files = sources::read(source, &keys.sources)?;
    let framework = sources::framework_for(&keys.framework, &files, check, source)?;
    if let Some(build) = keys
        .build
        .as_ref()
        .filter(|_| !framework.driver.can_follow_a_build())
    {
        let problem = format!("fairmark builds the tests of {} itself", framework.title);
        let help = "remove `build`, and put what the compiler needs in the language's `flags`";
        return Err(source.error(build.span(), problem, help));
    }

    let files = sources::without_solutions(files, &keys.sources, framework, track, spec)?;
    let files = sources::companions_and(files, framework, source);
    Ok(Harness {
        framework: framework.id.into(),
        library: sources::library_name(framework, track, &files, spec),
        files,
        runs_disabled: keys.run_disabled,
        build: keys.build.as_ref().map(|it| it.to_string()),
        references_files: Vec::new(),
    })
}

pub fn shares(keys: &Keys, resolver: &Resolver) -> Result<Vec<Share>> {
    let reference = resolver.reference_in_own_language()?;
    let mut harness = harness_of(keys, resolver.spec, resolver.check, reference.track())?;
    harness.references_files = reference.files().keys().cloned().collect();
    let table = Table {
        keys,
        resolver,
        reference,
        framework: reference.track().language.framework(&harness.framework)?,
        harness,
        siblings: siblings(resolver.spec)?,
    };

    let all = table.discover()?;
    table.check_patterns(&all)?;
    let mut picked: Vec<&Found> = all.tests.iter().filter(|test| keys.picks(test)).collect();
    table.warn(&all, &picked);
    let mut checks = table.checks_of(&picked)?;

    let mut shares = Vec::new();
    for visibility in [Visibility::Public, Visibility::Release, Visibility::Secret] {
        let own = resolver.check.visibility;
        let tests = picked.extract_if(.., |test| visibility_of(test, own) == visibility);
        let tests: Vec<Found> = tests.map(without_terms).collect();
        if !tests.is_empty() {
            shares.push(Share {
                harness: table.harness_for(visibility, &all, &tests)?,
                checks: checks
                    .extract_if(.., |it| it.visibility == Some(visibility))
                    .collect(),
                tests,
            });
        }
    }
    Ok(shares)
}

/// Only what it takes to run a test, to name it and to show it.
fn without_terms(test: &Found) -> Found {
    Found {
        weight: None,
        visibility: None,
        within: None,
        ..test.clone()
    }
}

/// Every `suite` table of the spec, this one too.
fn siblings(spec: &Spec) -> Result<Vec<Sibling>> {
    let checks = spec.tests.iter().flat_map(|test| &test.checks);

    let mut siblings = Vec::new();
    for (check, table) in checks.zip(spec.kind_tables()?) {
        if check
            .kind
            .as_ref()
            .is_some_and(|kind| kind.as_str() == "suite")
        {
            let keys: Keys = spec.source.parse(&table, COMMON_KEYS)?;
            let mut tracks = spec.tracks.iter();
            let track = tracks.find(|it| check.languages.contains(&it.language));
            let track = track.unwrap_or(&spec.tracks[0]);
            siblings.push(Sibling {
                files: harness_of(&keys, spec, check, track)?.files,
                visibility: check.visibility,
                keys,
            });
        }
    }
    Ok(siblings)
}

struct Table<'a> {
    keys: &'a Keys,
    resolver: &'a Resolver<'a>,
    reference: &'a dyn Runner,
    framework: &'static Framework,
    harness: Harness,
    siblings: Vec<Sibling>,
}

impl Table<'_> {
    /// What `work` finds out on the reference with these files of tests.
    fn ask<T: Serialize + serde::de::DeserializeOwned>(
        &self,
        question: &str,
        harness: &Harness,
        work: impl FnOnce(&Bench) -> Judged<Answer<T>>,
    ) -> Result<T> {
        let subject = Subject::new(self.reference, "", self.resolver.check.limits);
        let bench = Bench::of_hand_in(&subject, harness)?;
        let key = bench
            .key()
            .map(|built_from| (question, built_from, harness));
        self.resolver.remember(key, || work(&bench))
    }

    fn discover(&self) -> Result<Discovered> {
        let all: Discovered = self.ask("tests", &self.harness, discover)?;
        if all.tests.is_empty() && all.skipped.is_empty() {
            let problem = format!("{} finds no test in these files", self.framework.title);
            let help = "check `framework`, and that the tests are named as it expects";
            return Err(self
                .resolver
                .error_at(self.keys.sources.span(), problem, help));
        }
        Ok(all)
    }

    fn check_patterns(&self, all: &Discovered) -> Result<()> {
        let each = all.tests.iter().chain(&all.skipped);
        for pattern in self.keys.patterns() {
            if !each.clone().any(|test| patterns::matches(pattern, test)) {
                let mut names: Vec<&str> = each.map(|test| test.short_name.as_str()).collect();
                names.sort_by_key(|name| strsim::levenshtein(name, pattern));
                let nearest = text::first_few(names.into_iter().map(escape).collect());
                let help = format!("`*` stands for any text. The nearest tests are {nearest}");
                return Err(self
                    .resolver
                    .error_at(pattern.span(), "this matches no test", help));
            }
        }
        Ok(())
    }

    fn warn(&self, all: &Discovered, picked: &[&Found]) {
        let check = self.resolver.check;
        let skipped = all.skipped.iter().filter(|test| self.keys.picks(test));
        let skipped: Vec<String> = skipped.map(|test| escape(&test.short_name)).collect();
        if !skipped.is_empty() {
            let cure = if self.keys.run_disabled {
                "`exclude` leaves them out without this warning"
            } else {
                "`run_disabled = true` runs those that are disabled, and `exclude` leaves them out"
            };
            self.resolver.warn(format!(
                "{} leaves out {} that the reference skips or is expected to fail: {}. {cure}",
                check.name,
                count(skipped.len(), "test"),
                text::first_few(skipped),
            ));
        }

        let unweighted = picked
            .iter()
            .filter(|it| it.weight.is_none() && self.keys.weight_of(it).is_none());
        let unweighted: Vec<String> = unweighted.map(|test| escape(&test.short_name)).collect();
        if has_weights(&all.tests) && !unweighted.is_empty() {
            self.resolver.warn(format!(
                "in {}, other tests have weights, so these earn nothing, as on Gradescope: {}. \
                 Give them `weights`",
                check.name,
                text::first_few(unweighted),
            ));
        }

        self.warn_of_tests_that_stay_shown(picked);
        if check.ignores_work {
            let name = &check.name;
            self.resolver.warn(format!(
                "in {name}, `work` limits nothing, since a suite's work is not counted"
            ));
        }
        if check.sanitize && self.reference.track().language.sanitizer().is_none() {
            let (name, title) = (&check.name, self.framework.title);
            self.resolver
                .warn(format!("in {name}, `sanitize` does nothing for {title}"));
        }
    }

    /// A check with no `select`, or with sanitizers, may well mean to run the public tests again.
    fn warn_of_tests_that_stay_shown(&self, picked: &[&Found]) {
        let check = self.resolver.check;
        let shown = picked.iter().filter(|test| {
            let least = self.visibility_in_spec(test);
            least.is_some_and(|least| least < visibility_of(test, check.visibility))
        });
        let shown = Vec::from_iter(shown.map(|test| escape(&test.short_name)));
        if shown.is_empty() || self.keys.select.is_empty() || check.sanitize {
            return;
        }

        let patterns = toml::Value::from(plain(&self.keys.select));
        self.resolver.warn(format!(
            "{} does not hide these, since a less hidden check takes them too, and they count in \
             both: {}. Give that check `exclude = {}`",
            check.name,
            text::first_few(shown),
            escape(patterns.to_string()),
        ));
    }

    /// In the order of the tests.
    fn checks_of(&self, tests: &[&Found]) -> Result<Vec<Part>> {
        if tests.is_empty() {
            let help = "change `select` or `exclude`. If its tests are disabled, add `run_disabled = true`";
            return Err(self.resolver.error("this check has no test to run", help));
        }
        let mut uses: BTreeMap<&str, usize> = BTreeMap::new();
        for test in tests {
            *uses.entry(&test.name).or_default() += 1;
        }
        let usual = if has_weights(tests.iter().copied()) {
            Points::ZERO
        } else {
            Points::ONE
        };

        let mut checks = Vec::new();
        for test in tests {
            let name = match uses[test.name.as_str()] {
                1 => escape(&test.name),
                _ => escape(format!(
                    "{}::{}",
                    test.file,
                    test.id.trim_start_matches(&format!("{}::", test.file))
                )),
            };
            let own_weight = test
                .weight
                .map(|it| self.as_weight(it, &name))
                .transpose()?;
            checks.push(Part {
                weight: self.keys.weight_of(test).or(own_weight).unwrap_or(usual),
                visibility: Some(visibility_of(test, self.resolver.check.visibility)),
                name: Some(name),
            });
        }
        Ok(checks)
    }

    fn as_weight(&self, weight: f64, test: &str) -> Result<Points> {
        let points = format!("{weight:.6}")
            .parse()
            .ok()
            .filter(|it| *it >= Points::ZERO);
        points.ok_or_else(|| {
            let problem = format!("{test} has the weight {weight}");
            self.resolver
                .error(problem, "give it one from 0 to 100,000,000")
        })
    }

    /// The least hidden that any table makes a test. `None` if no table picks it.
    fn visibility_in_spec(&self, test: &Found) -> Option<Visibility> {
        let own = self.harness.files.get(&test.file);
        let picking = self
            .siblings
            .iter()
            .filter(|sibling| sibling.files.get(&test.file) == own && sibling.keys.picks(test));
        picking.map(|it| visibility_of(test, it.visibility)).min()
    }

    /// One whose files hold no test that is more hidden than `visibility`.
    fn harness_for(
        &self,
        visibility: Visibility,
        all: &Discovered,
        own: &[Found],
    ) -> Result<Harness> {
        let each = all.tests.iter().chain(&all.skipped);
        let (kept, unwanted): (Vec<&Found>, Vec<&Found>) = each.partition(|test| {
            self.visibility_in_spec(test).unwrap_or(Visibility::Release) <= visibility
        });
        if unwanted.is_empty() {
            return Ok(self.harness.clone());
        }

        let mut others = String::new();
        for blob in self
            .reference
            .files()
            .values()
            .chain(self.reference.track().provided.values())
        {
            others += &blob.text()?;
        }
        let view = conceal::view_of(
            self.framework,
            &self.harness.files,
            &kept,
            &unwanted,
            &others,
        )?;

        let mut stuck = view.stuck.into_iter();
        if visibility == Visibility::Public
            && let Some(test) = stuck.find(|test| self.visibility_in_spec(test).is_some())
        {
            let (name, file) = (escape(&test.short_name), escape(&test.file));
            let problem =
                format!("the hidden test {name} cannot be taken out of {file}, which students get");
            let help = "it shares its code with a public test, or a loop or a macro makes it. \
                        Give it a function or a file of its own";
            return Err(self.resolver.error(problem, help));
        }

        let harness = Harness {
            files: view.files,
            ..self.harness.clone()
        };
        self.demand_that_it_still_loads(&harness, own)?;
        Ok(harness)
    }

    fn demand_that_it_still_loads(&self, harness: &Harness, own: &[Found]) -> Result<()> {
        let failure: Option<Verdict> = self.ask("loads", harness, |bench| {
            let listing = bench.list()?;
            let is_whole = own
                .iter()
                .all(|it| listing.tests.iter().any(|test| test.file == it.file));
            Ok(match listing.failures.into_iter().next() {
                Some(failure) if !is_whole => Answer::Passing(Some(failure)),
                _ => Answer::Lasting(None),
            })
        })?;

        failure.map_or(Ok(()), |failure| {
            let problem = "without its more hidden tests, this suite does not load";
            let feedback = failure.explain().feedback();
            let help = format!("move the hidden tests to a file of their own.\n{feedback}");
            Err(self
                .resolver
                .error_at(self.keys.sources.span(), problem, help))
        })
    }
}

fn has_weights<'a>(tests: impl IntoIterator<Item = &'a Found>) -> bool {
    let mut weights = tests.into_iter().filter_map(|test| test.weight);
    weights.any(|weight| weight > 0.0)
}

/// A test that the reference fails is found like any other. That is reported when it is graded.
fn discover(bench: &Bench) -> Judged<Answer<Discovered>> {
    let listing = bench.list()?;
    if let Some(failure) = listing.failures.into_iter().next() {
        return failure.fail();
    }

    let (mut tests, mut skipped) = (Vec::new(), Vec::new());
    let mut has_failure = false;
    for tried in bench.run(&listing.tests, Until::TheEnd) {
        match &tried.verdict.reason {
            Reason::Wrong(Mistake::Test {
                fault: TestFault::Skipped,
                ..
            }) => skipped.push(tried.test),
            reason if reason.status() == Status::GraderError => return tried.verdict.fail(),
            reason => {
                has_failure |= reason.status() != Status::Passed;
                tests.push(tried.test);
            }
        }
    }

    // A crash may have cut a family of tests short.
    let discovered = Discovered { tests, skipped };
    Ok(if has_failure {
        Answer::Passing(discovered)
    } else {
        Answer::Lasting(discovered)
    })
}
