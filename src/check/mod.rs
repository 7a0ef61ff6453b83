//! The kinds of check. Each turns its TOML into frozen cases once, and judges any number of hand-ins by them.

#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod kinds;
mod launch;
mod resolver;
mod run;
mod schema;
mod template;

pub use resolver::{Oracle, Resolver};
pub use run::{LEAKS, Subject};
pub use schema::spec_schema;

use crate::build::Workshop;
use crate::results::Judged;
use crate::spec::{self, COMMON_KEYS, Source};
use crate::store::Digest;
use crate::support::error::Result;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// A concrete case with its answer. It is all that judging needs.
pub trait Kind: Sized {
    /// The kind's own keys in a `[[test.check]]` table.
    type Keys: DeserializeOwned + JsonSchema;

    /// Whether it runs a program, and so needs the `program` key.
    const RUNS: bool = true;

    /// One case, or several with their names.
    fn resolve(keys: &Self::Keys, resolver: &Resolver) -> Result<Vec<(Option<String>, Self)>>;

    /// The hash of any program of its own that it builds, since that toolchain can change a verdict too.
    fn own_tools(&self, _: &Workshop) -> Judged<Option<Digest>> {
        Ok(None)
    }

    fn judge(&self, subject: &Subject) -> Judged<()>;
}

macro_rules! kinds {
    ($($module:ident::$kind:ident),* $(,)?) => {
        #[derive(Clone, Serialize, Deserialize)]
        #[serde(rename_all = "kebab-case")]
        pub enum Case {
            $($kind(Box<$module::$kind>),)*
        }

        /// A check's own keys, read but not yet resolved.
        pub enum Keys {
            $($kind(Box<<$module::$kind as Kind>::Keys>),)*
        }

        impl Keys {
            pub fn read(source: &Source, check: &spec::Check) -> Result<Keys> {
                let names = [$(stringify!($module)),*];
                let Some(kind) = &check.common.kind else {
                    let help = format!("add `kind = …`. The kinds are {}", crate::support::text::list(names));
                    return Err(source.error(check.body.key_like("kind"), "this check has no `kind`", help));
                };
                source.one_of("kind of check", kind, names.iter())?;
                $(if **kind == stringify!($module) {
                    return read_as::<$module::$kind>(source, check).map(Keys::$kind);
                })*
                unreachable!("the kind is one of the names")
            }

            pub fn resolve(&self, resolver: &Resolver) -> Result<Vec<(Option<String>, Case)>> {
                match self {
                    $(Keys::$kind(keys) => {
                        let cases = $module::$kind::resolve(keys, resolver)?.into_iter();
                        Ok(cases.map(|(name, case)| (name, Case::$kind(Box::new(case)))).collect())
                    })*
                }
            }

            /// Each kind's name, and the schema of its own keys.
            pub fn schemas(generator: &mut SchemaGenerator) -> Vec<(&'static str, Schema)> {
                vec![$((stringify!($module), <$module::$kind as Kind>::Keys::json_schema(generator))),*]
            }
        }

        impl Case {
            pub fn own_tools(&self, workshop: &Workshop) -> Judged<Option<Digest>> {
                match self {
                    $(Case::$kind(case) => case.own_tools(workshop),)*
                }
            }

            pub fn judge(&self, subject: &Subject) -> Judged<()> {
                match self {
                    $(Case::$kind(case) => case.judge(subject),)*
                }
            }
        }
    };
}

use kinds::{checker, graph, order, output, sequence, source};

kinds!(
    output::Output,
    sequence::Sequence,
    order::Order,
    graph::Graph,
    source::SourceRules,
    checker::Checker
);

fn read_as<K: Kind>(source: &Source, check: &spec::Check) -> Result<Box<K::Keys>> {
    let keys = source.parse(&check.body, COMMON_KEYS)?;
    match &check.common.program {
        None if K::RUNS => Err(source.error(
            check.body.span(),
            "this check has no `program`",
            "name the program to run",
        )),
        Some(name) if !K::RUNS => Err(source.error(
            name.span(),
            "this kind of check runs nothing",
            "remove `program`",
        )),
        _ => Ok(keys),
    }
}
