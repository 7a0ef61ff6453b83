//! The faulty solutions: those that the course has planted, and mutants of the reference.

use super::trial::Trial;
use crate::check::resolver::Resolver;
use crate::language::BuiltIn;
use crate::language::syntax::mutations;
use crate::results::{Judged, Visibility};
use crate::spec::{At, read_folder};
use crate::store::{Blob, Files};
use crate::support::error::Result;
use crate::support::files::base_name;
use crate::support::text::{self, escape};
use serde::{Deserialize, Serialize};

/// Many mutants do not compile, or change nothing. So many are tried for each that is wanted.
const TRIES_FOR_EACH_MUTANT: usize = 10;

#[derive(Clone, Serialize, Deserialize)]
pub struct Fault {
    pub name: String,
    /// They stand in for the reference's.
    pub files: Files,
    /// How a mutant differs, if only staff will read that.
    pub change: Vec<String>,
}

pub fn planted(entries: &[At<String>], code: &Files, resolver: &Resolver) -> Result<Vec<Fault>> {
    let source = &resolver.spec.source;
    let mut faults: Vec<Fault> = Vec::new();
    for entry in entries {
        for folder in source.folders_matching(entry)? {
            let name = escape(base_name(&folder.to_string_lossy()));
            let mut files = read_folder(&folder)
                .map_err(|why| source.unreadable(entry.span(), &folder, why))?;
            files.retain(|file, blob| code.get(file).is_some_and(|right| right != blob));

            let (problem, help) = if files.is_empty() {
                let names = text::first_few(code.keys().map(escape).collect());
                let help = format!("give it a changed copy of one of {names}");
                (
                    format!("the fault {name} changes no file of the reference's"),
                    help,
                )
            } else if faults.iter().any(|earlier| earlier.name == name) {
                (
                    format!("two faults are called {name}"),
                    "rename one folder".into(),
                )
            } else {
                let change = Vec::new();
                faults.push(Fault {
                    name,
                    files,
                    change,
                });
                continue;
            };
            return Err(resolver.error_at(entry.span(), problem, help));
        }
    }
    Ok(faults)
}

/// Up to `wanted` mutants that the reference's own tests expose, so that each is known to be wrong.
pub fn mutants(wanted: usize, trial: &Trial, resolver: &Resolver) -> Judged<Vec<Fault>> {
    let mut candidates = Vec::new();
    for (file, blob) in trial.code {
        let grammar = trial.subject.runner.track().language.grammar();
        let is_code =
            BuiltIn::of_file(file).is_some() || file.ends_with(".h") || file.ends_with(".hpp");
        if let (Some(grammar), true) = (grammar, is_code) {
            let each = mutations(grammar, blob.text()?);
            candidates.extend(each.into_iter().map(|mutation| (file, mutation)));
        }
    }
    let mut random = resolver.random();
    candidates.sort_by_cached_key(|_| random.rand_u64());
    candidates.truncate(wanted.saturating_mul(TRIES_FOR_EACH_MUTANT));

    let tests = trial.sound_tests()?.sound;
    let mut mutants = Vec::new();
    for (file, mutation) in candidates {
        if mutants.len() == wanted {
            break;
        }
        let mut mutant = Fault {
            name: format!("mutant {}", mutants.len() + 1),
            files: Files::from([(file.clone(), Blob::new(&mutation.text))]),
            change: Vec::new(),
        };
        if resolver.check.visibility != Visibility::Public {
            mutant.change = vec![
                format!("{}:{}", escape(file), mutation.line),
                text::clip(format!("- {}", mutation.was), 160),
                text::clip(format!("+ {}", mutation.now), 160),
            ];
        }
        if trial.is_quickly_exposed(&mutant.files, &tests)? {
            mutants.push(mutant);
        }
    }
    Ok(mutants)
}
