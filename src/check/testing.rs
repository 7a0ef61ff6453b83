//! Resolves a table of TOML and judges a fake runner by it, for the tests of each kind.

use super::case::Keys;
use super::resolver::{Oracle, Resolver};
use super::run::{Runner, Subject};
use crate::language::plan::BuildMode;
use crate::results::Verdict;
use crate::spec::{Source, Spec};
use crate::store::{Cache, Scratch};
use crate::support::error::Result;
use std::path::Path;

/// A spec in C, with the file `own.c`, the program `main` and these `[[test]]` tables.
pub fn spec_with(tests: &str) -> Spec {
    let text = format!(
        "format = 1\nname = 'a'\n\
         [language.c]\nfiles = ['own.c']\nprograms.main.sources = ['own.c']\n{tests}"
    );
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/spec.toml");
    Spec::from_source(Source::new(&path, &text)).unwrap()
}

/// The verdicts of all the checks that `table` comes to. An error is one in the spec.
pub fn try_judge(
    table: &str,
    reference: Option<&dyn Runner>,
    student: &dyn Runner,
) -> Result<Vec<Verdict>> {
    let spec = spec_with(&format!(
        "[[test]]\nname = 't'\npoints = 1\n[[test.check]]\n{table}"
    ));
    let check = &spec.tests[0].checks[0];
    let oracle = Oracle {
        reference,
        cache: &Cache::default(),
        scratch: &Scratch::new()?,
        afresh: false,
    };
    let resolver = Resolver::new(&spec, check, oracle);

    let mut verdicts = Vec::new();
    for resolved in Keys::read_all(&spec)?[0][0].resolve(&resolver)? {
        let subject = Subject {
            mode: if check.sanitize {
                BuildMode::Sanitized
            } else {
                BuildMode::Plain
            },
            reference,
            ..Subject::new(student, resolver.program(), check.limits)
        };
        match resolved.case.judge(&subject) {
            Ok(each) => verdicts.extend(each),
            Err(verdict) => verdicts.push(*verdict),
        }
    }
    Ok(verdicts)
}

/// The verdict of a table's only check.
pub fn judge(table: &str, reference: Option<&dyn Runner>, student: &dyn Runner) -> Verdict {
    let [verdict] = try_judge(table, reference, student)
        .unwrap()
        .try_into()
        .unwrap();
    verdict
}
