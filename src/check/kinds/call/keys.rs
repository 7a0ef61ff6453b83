//! The keys of a `call` check.

use super::judge::Calls;
use super::replay::replay;
use super::resolve::Table;
use super::workshop;
use crate::build;
use crate::check::kind::{Kind, Part, Resolved};
use crate::check::kinds::output::{Comparison, Ignore};
use crate::check::launch::input_files;
use crate::check::resolver::Resolver;
use crate::check::run::{Failed, Replay, Runner, Subject};
use crate::results::{Judged, Verdict};
use crate::spec::At;
use crate::store::Digest;
use crate::support::error::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;

const USUAL_COUNT: usize = 50;
const MAX_COUNT: usize = 10_000;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Keys {
    /// Each is a check, such as "mean([1, 2, 6]) -> 3.0". With no arrow, the reference answers.
    cases: Vec<At<String>>,
    /// How many times a case with generators is drawn. The default is 50.
    count: Option<At<usize>>,
    /// How far a float may be off, absolutely or relative to the expected one. The default is 1e-9.
    tolerance: Option<At<f64>>,
    /// Differences that do not count in what a call prints.
    #[serde(default)]
    ignore: Vec<Ignore>,
    /// Files to put in the program's folder: the name there, and the path here.
    #[serde(default)]
    files: BTreeMap<String, At<String>>,
}

impl Kind for Calls {
    type Keys = Keys;

    const NAMES_A_PROGRAM: bool = false;

    fn answer_paths(keys: &Keys) -> Vec<&str> {
        keys.files.values().map(|it| it.as_str()).collect()
    }

    fn resolve(keys: &Keys, resolver: &Resolver) -> Result<Vec<Resolved<Calls>>> {
        keys.check_ranges(resolver)?;
        if resolver.check.ignores_work {
            let name = &resolver.check.name;
            resolver.warn(format!(
                "in {name}, `work` limits nothing, since the work of calls is not counted"
            ));
        }

        let empty = Calls {
            cases: Vec::new(),
            names: BTreeMap::new(),
            tolerance: keys.tolerance.as_deref().copied(),
            comparison: Comparison {
                ignore: keys.ignore.clone(),
                ..Comparison::default()
            },
            files: input_files(&keys.files, resolver)?,
        };
        let count = keys.count.as_deref().copied().unwrap_or(USUAL_COUNT);
        let case = Table::new(resolver, &keys.cases)?.resolve(empty, count)?;

        let numbers = (1..=case.cases.len()).map(|number| Some(number.to_string()));
        let checks = numbers
            .map(|name| Part {
                name,
                ..Part::WHOLE
            })
            .collect();
        Ok(vec![Resolved { case, checks }])
    }

    fn is_of_first_format(&self) -> bool {
        false
    }

    fn build_failures(&self, subject: &Subject) -> Judged<Vec<Verdict>> {
        let bench = self.bench(subject)?;
        let broken = bench
            .workshop
            .broken
            .iter()
            .filter(|it| it.function != "main")
            .map(|it| it.verdict.clone());
        Ok(broken.chain(bench.failure().map(|it| *it)).collect())
    }

    fn own_tools(&self, runner: &dyn Runner) -> Judged<Option<Digest>> {
        workshop::key_of(runner).map(Some)
    }

    fn replay(&self, subject: &Subject, failed: &Failed) -> Judged<Option<Replay>> {
        replay(self, subject, failed)
    }

    fn judge(&self, subject: &Subject) -> Judged<Vec<Verdict>> {
        let (track, own) = (subject.runner.track(), subject.runner.files());
        if let (true, Some(lacking)) = (own.is_empty(), track.lacking(own).next()) {
            return build::missing(lacking).fail();
        }
        self.verdicts(subject)
    }
}

impl Keys {
    fn check_ranges(&self, resolver: &Resolver) -> Result<()> {
        if let Some(count) = self
            .count
            .as_ref()
            .filter(|it| !(1..=MAX_COUNT).contains(it))
        {
            return Err(resolver.error_at(
                count.span(),
                "this count cannot be used",
                "give 1 to 10,000",
            ));
        }
        if let Some(tolerance) = self
            .tolerance
            .as_ref()
            .filter(|it| !(0.0..f64::INFINITY).contains(&***it))
        {
            return Err(resolver.error_at(
                tolerance.span(),
                "this tolerance cannot be used",
                "give 0 or more",
            ));
        }
        Ok(())
    }
}
