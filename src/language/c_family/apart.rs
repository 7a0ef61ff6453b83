//! Keeps the names in a student's headers out of the course's files that include them.
//!
//! A header may have `#define T true` or `typedef char state;`, and a probe may use both words for
//! things of its own. Each of the course's files is then framed with directives that hide such a
//! macro, and rename such a thing, everywhere but in what the file includes.

use crate::language::plan::Sources;
use crate::language::syntax::{Binding, Grammar, Parsed, Scope, Sort, bindings};
use crate::store::{Blob, Files};
use crate::support::error::Result;
use regex::Regex;
use std::collections::BTreeSet;
use std::sync::LazyLock;

static INCLUDE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"^\s*#\s*include\s*""#).expect("a valid pattern"));

/// Words that cannot be meant as a macro of the student's, wherever they stand.
const NEVER_MACROS: [&str; 3] = ["field_identifier", "namespace_identifier", "primitive_type"];

/// The names that both sides use, each for something of its own.
pub struct Clashes {
    macros: BTreeSet<String>,
    /// Those of things that a probe keeps to itself.
    renamed: BTreeSet<String>,
}

#[derive(Default)]
struct Names {
    students_macros: BTreeSet<String>,
    students_globals: BTreeSet<String>,
    /// All that the course's files declare, at any depth.
    courses: BTreeSet<String>,
    probes_private: BTreeSet<String>,
    /// Students get the provided files, and so may rely on any word in them.
    provided_words: BTreeSet<String>,
}

impl Clashes {
    /// Among these files of a program, of which `helper` is the probe helper's header.
    pub fn among(
        files: &Files,
        helper: &str,
        sources: &Sources,
        grammar: &dyn Grammar,
    ) -> Result<Option<Clashes>> {
        let mut names = Names::default();
        for (name, blob) in files {
            let Some(parsed) = grammar.parse(blob.text()?) else {
                continue;
            };
            let found = bindings(grammar, &parsed);

            if name == helper {
                names.add_courses(&parsed, &found);
                // Its functions are linked by names of their own, so even these can be renamed.
                let globals = found.iter().filter(|it| it.scope == Scope::File);
                let globals = globals.map(|binding| binding.name.to_owned());
                names.probes_private.extend(globals);
            } else if sources.is_students(name) {
                names.add_students(&found);
            } else {
                names.add_courses(&parsed, &found);
                names.add_by_audience(&parsed, &found, sources.probes.contains(name));
            }
        }

        let private = &names.probes_private - &names.provided_words;
        let clashes = Clashes {
            macros: &names.students_macros & &names.courses,
            renamed: &names.students_globals & &private,
        };
        Ok((!clashes.macros.is_empty() || !clashes.renamed.is_empty()).then_some(clashes))
    }

    /// One of the course's files, with the same code on the same lines.
    pub fn frame(&self, file: &Blob) -> Result<Blob> {
        let (mut hide, mut restore) = (String::new(), String::new());
        for name in &self.macros | &self.renamed {
            hide += &format!("#pragma push_macro(\"{name}\")\n#undef {name}\n");
            restore += &format!("#pragma pop_macro(\"{name}\")\n");
            if self.renamed.contains(&name) {
                hide += &format!("#define {name} __fairmark_probe_{name}\n");
            }
        }

        let mut framed = format!("{hide}#line 1\n");
        let text = file.text()?;
        for (line, number) in text.trim_start_matches('\u{feff}').lines().zip(1..) {
            if INCLUDE.is_match(line) {
                let next = number + 1;
                framed += &format!("{restore}#line {number}\n{line}\n{hide}#line {next}\n");
            } else {
                framed += &format!("{line}\n");
            }
        }
        Ok(Blob::new(framed + &restore))
    }
}

impl Names {
    fn add_students(&mut self, found: &[Binding]) {
        for binding in found.iter().filter(|it| it.scope == Scope::File) {
            match binding.sort {
                Sort::Macro => self.students_macros.insert(binding.name.into()),
                Sort::Namespace => continue,
                _ => self.students_globals.insert(binding.name.into()),
            };
        }
    }

    fn add_courses(&mut self, parsed: &Parsed, found: &[Binding]) {
        let declared = found.iter().filter(|it| it.sort != Sort::Macro);
        self.courses.extend(declared.map(|it| it.name.to_owned()));

        let words = parsed
            .nodes()
            .filter(|it| NEVER_MACROS.contains(&it.kind()));
        self.courses
            .extend(words.map(|it| parsed.text_of(it).to_owned()));
    }

    fn add_by_audience(&mut self, parsed: &Parsed, found: &[Binding], is_probe: bool) {
        if is_probe {
            let private = found.iter().filter(|it| is_private(it, parsed));
            self.probes_private
                .extend(private.map(|it| it.name.to_owned()));
        } else {
            let words = parsed.tokens(parsed.root(), |_| false);
            self.provided_words
                .extend(words.into_iter().map(String::from));
        }
    }
}

/// A function that other files can call may be there for the student's code to call, as one that
/// counts is. To rename it would let a student's own stand in for it.
fn is_private(binding: &Binding, parsed: &Parsed) -> bool {
    let is_local_to_file = ["static", "inline", "const", "constexpr"]
        .iter()
        .any(|word| binding.is_marked(parsed, word));
    let is_enumerator = binding.site.kind() == "enumerator";

    binding.scope == Scope::File
        && match binding.sort {
            Sort::Type | Sort::Namespace => true,
            Sort::Function | Sort::Variable => is_local_to_file || is_enumerator,
            _ => false,
        }
}
