//! The list of kinds, and the types that stand for the keys and the cases of any of them.

use super::kind::{Kind, Resolved};
use super::kinds;
use super::resolver::Resolver;
use super::run::{Failed, Replay, Runner, Subject};
use crate::language::Track;
use crate::language::plan::Program;
use crate::results::{Judged, Verdict};
use crate::spec::{COMMON_KEYS, CheckSpec, Source, Spec, Table};
use crate::store::{Blob, Digest, Files};
use crate::support::error::Result;
use crate::support::text;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};

/// Each line is `module::Type`. The module's name is the kind's name in a spec.
macro_rules! list_of_kinds {
    ($($(#[$only:meta])? $module:ident::$kind:ident,)*) => {
        #[derive(Clone, Serialize, Deserialize)]
        #[serde(rename_all = "kebab-case")]
        pub enum Case {
            $($(#[$only])? $kind(Box<kinds::$module::$kind>),)*
        }

        /// A table's own keys, read but not yet resolved.
        pub enum Keys {
            $($(#[$only])? $kind(Box<<kinds::$module::$kind as Kind>::Keys>),)*
        }

        const NAMES: &[&str] = &[$($(#[$only])? stringify!($module),)*];

        impl Keys {
            fn read(source: &Source, check: &CheckSpec, table: &Table) -> Result<Keys> {
                let Some(kind) = &check.kind else {
                    let help = format!("add `kind = …`. The kinds are {}", text::list(NAMES));
                    let span = table.key_like("kind");
                    return Err(source.error(span, "this check has no `kind`", help));
                };
                match kind.as_str() {
                    $($(#[$only])? stringify!($module) => {
                        read_as::<kinds::$module::$kind>(source, check, table).map(Keys::$kind)
                    })*
                    _ => Err(source.unknown("kind of check", kind, NAMES.to_vec())),
                }
            }

            pub fn answer_paths(&self) -> Vec<&str> {
                match self {
                    $($(#[$only])? Keys::$kind(keys) => kinds::$module::$kind::answer_paths(keys),)*
                }
            }

            pub fn program_in(
                &self,
                spec: &Spec,
                check: &CheckSpec,
                track: &Track,
            ) -> Result<Option<Program>> {
                match self {
                    $($(#[$only])? Keys::$kind(keys) => {
                        kinds::$module::$kind::program_in(keys, spec, check, track)
                    })*
                }
            }

            pub fn resolve(&self, resolver: &Resolver) -> Result<Vec<Resolved<Case>>> {
                match self {
                    $($(#[$only])? Keys::$kind(keys) => {
                        resolve_as(keys.as_ref(), resolver, Case::$kind)
                    })*
                }
            }

            /// Each kind's name, and the schema of its own keys.
            pub(super) fn schemas(generator: &mut SchemaGenerator) -> Vec<(&'static str, Schema)> {
                vec![$($(#[$only])? {
                    let schema = <kinds::$module::$kind as Kind>::Keys::json_schema(generator);
                    (stringify!($module), schema)
                },)*]
            }
        }

        impl Case {
            pub fn rehearsal(&self) -> Option<Case> {
                match self {
                    $($(#[$only])? Case::$kind(case) => {
                        Some(Case::$kind(Box::new(case.rehearsal()?)))
                    })*
                }
            }

            pub fn runs_a_program(&self) -> bool {
                !matches!(self, Case::SourceRules(_))
            }

            /// Has a rehearsal run only the student's test of this name, and any others so picked.
            pub fn pick_own_test(&mut self, name: &str) {
                if let Case::OwnTests(case) = self {
                    case.pick(name);
                }
            }

            pub fn is_shrunk_by_reference(&self) -> bool {
                matches!(self, Case::Calls(_))
            }

            /// Whether the first release can read it.
            pub fn is_of_first_format(&self) -> bool {
                match self {
                    $($(#[$only])? Case::$kind(case) => case.is_of_first_format(),)*
                }
            }

            pub fn takes_as_tests(&self, file: &str) -> bool {
                match self {
                    $($(#[$only])? Case::$kind(case) => case.takes_as_tests(file),)*
                }
            }

            pub fn test_files(&self) -> Option<&Files> {
                match self {
                    $($(#[$only])? Case::$kind(case) => case.test_files(),)*
                }
            }

            pub fn own_program(&self, track: &Track) -> Option<Program> {
                match self {
                    $($(#[$only])? Case::$kind(case) => case.own_program(track),)*
                }
            }

            pub fn build_failures(&self, subject: &Subject) -> Judged<Vec<Verdict>> {
                match self {
                    $($(#[$only])? Case::$kind(case) => case.build_failures(subject),)*
                }
            }

            pub fn own_tools(&self, runner: &dyn Runner) -> Judged<Option<Digest>> {
                match self {
                    $($(#[$only])? Case::$kind(case) => case.own_tools(runner),)*
                }
            }

            pub fn judge(&self, subject: &Subject) -> Judged<Vec<Verdict>> {
                match self {
                    $($(#[$only])? Case::$kind(case) => case.judge(subject),)*
                }
            }

            pub fn runs_whole_program(&self) -> bool {
                match self {
                    $($(#[$only])? Case::$kind(_) => kinds::$module::$kind::RUNS_WHOLE_PROGRAM,)*
                }
            }

            pub fn stdin(&self) -> Option<&Blob> {
                match self {
                    $($(#[$only])? Case::$kind(case) => case.stdin(),)*
                }
            }

            pub fn with_stdin(&self, stdin: Blob) -> Option<Case> {
                match self {
                    $($(#[$only])? Case::$kind(case) => {
                        Some(Case::$kind(Box::new(case.with_stdin(stdin)?)))
                    })*
                }
            }

            pub fn right_answer(&self) -> Option<Digest> {
                match self {
                    $($(#[$only])? Case::$kind(case) => case.right_answer(),)*
                }
            }

            pub fn replay(&self, subject: &Subject, failed: &Failed) -> Judged<Option<Replay>> {
                match self {
                    $($(#[$only])? Case::$kind(case) => case.replay(subject, failed),)*
                }
            }

            pub fn narrowed(&self, kept: &[usize]) -> Option<Case> {
                match self {
                    $($(#[$only])? Case::$kind(case) => {
                        Some(Case::$kind(Box::new(case.narrowed(kept)?)))
                    })*
                }
            }
        }
    };
}

list_of_kinds! {
    call::Calls,
    output::Output,
    dialogue::Dialogue,
    sequence::Sequence,
    order::Order,
    graph::Graph,
    source::SourceRules,
    checker::Checker,
    suite::Suite,
    own_tests::OwnTests,
    #[cfg(test)]
    scripted::Scripted,
}

impl Keys {
    /// For each test of the spec, the keys of each of its tables.
    pub fn read_all(spec: &Spec) -> Result<Vec<Vec<Keys>>> {
        let mut tables = spec.kind_tables()?.into_iter();
        let mut by_test = Vec::new();
        for test in &spec.tests {
            let mut keys = Vec::new();
            for (check, table) in test.checks.iter().zip(&mut tables) {
                keys.push(Keys::read(&spec.source, check, &table)?);
            }
            by_test.push(keys);
        }
        Ok(by_test)
    }
}

fn read_as<K: Kind>(source: &Source, check: &CheckSpec, table: &Table) -> Result<Box<K::Keys>> {
    let keys = source.parse(table, COMMON_KEYS)?;
    match &check.program {
        None if K::NAMES_A_PROGRAM => {
            let problem = "this check has no `program`";
            Err(source.error(table.span(), problem, "name the program to run"))
        }
        Some(name) if !K::NAMES_A_PROGRAM => {
            let problem = "this kind of check runs none of the spec's programs";
            Err(source.error(name.span(), problem, "remove `program`"))
        }
        _ => Ok(keys),
    }
}

fn resolve_as<K: Kind>(
    keys: &K::Keys,
    resolver: &Resolver,
    wrap: fn(Box<K>) -> Case,
) -> Result<Vec<Resolved<Case>>> {
    let mut cases = Vec::new();
    for resolved in K::resolve(keys, resolver)? {
        cases.push(resolved.map(|case| wrap(Box::new(case))));
    }
    Ok(cases)
}
