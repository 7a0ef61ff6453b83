//! Turns a recipe into the commands that a student would type, with debugging information.

use crate::language::Language;
use crate::language::plan::{Recipe, Step, StepKind};
use crate::store::{Blob, Files};
use crate::support::files::base_name;
use crate::support::text::shell_words;

/// Options that begin so serve only the sandbox, the speed of grading, or the guards against
/// cheating.
const NEEDLESS: [&str; 7] = [
    "-pipe",
    "-J-",
    "-Cstrip=",
    "-Cdebuginfo=",
    "-g1",
    "-fvisibility=",
    "-Wno-unused-command",
];

const BUILD_SCRIPT: &str = ".fairmark-build.sh";

pub struct Build {
    /// In an order in which they can be run.
    pub rules: Vec<Rule>,
    /// All that is read, by the build or by the program.
    pub files: Files,
    /// It is the spec's own command.
    pub is_custom: bool,
}

pub struct Rule {
    /// `None` if it makes files whose names are not known.
    pub makes: Option<String>,
    /// Sources, and what earlier rules make.
    pub reads: Vec<String>,
    pub command: String,
    pub takes_debug_flags: bool,
    pub may_fail: bool,
}

impl Build {
    pub fn of(recipe: &Recipe, language: &Language) -> Build {
        let mut build = Build {
            rules: Vec::new(),
            files: recipe.files.clone(),
            is_custom: false,
        };
        if let Some(step) = &recipe.step {
            build.add(step, recipe, language, false);
        }
        build
    }

    fn add(&mut self, step: &Step, recipe: &Recipe, language: &Language, is_optional: bool) {
        let may_fail = is_optional || step.is_optional;
        for need in &step.needs {
            self.add(need, recipe, language, may_fail);
        }
        self.files.extend(step.files.clone());

        let command = match step.kind {
            StepKind::Custom => self.own_script(step, recipe, language),
            StepKind::Compile | StepKind::Link => shell_words(&typed(&step.command)),
        };
        // A step that makes nothing only checks the syntax, as running the program does too.
        if step.makes.is_empty() || self.rules.iter().any(|it| it.command == command) {
            return;
        }

        let made_before = step.needs.iter().filter_map(known_product);
        self.rules.push(Rule {
            makes: known_product(step),
            reads: step.files.keys().cloned().chain(made_before).collect(),
            command,
            takes_debug_flags: step.kind == StepKind::Compile,
            may_fail,
        });
    }

    fn own_script(&mut self, step: &Step, recipe: &Recipe, language: &Language) -> String {
        self.is_custom = true;
        let mut script = step.command.last().cloned().unwrap_or_default();
        if let (Some(sanitizer), false) = (language.sanitizer(), recipe.has_address_sanitizer) {
            let (prologue, shims) = sanitizer.for_debugging(&recipe.tools);
            script.insert_str(0, &prologue);
            self.files.extend(shims);
        }
        self.files
            .insert(BUILD_SCRIPT.into(), Blob::new(script + "\n"));
        format!("MAKEFLAGS= sh {BUILD_SCRIPT}")
    }
}

fn known_product(step: &Step) -> Option<String> {
    let first = step.makes.first()?;
    (step.kind != StepKind::Custom && !first.contains('*')).then(|| first.clone())
}

/// An installed program goes by its name alone, where that finds it.
pub fn typed(command: &[String]) -> Vec<String> {
    let mut words = command.to_vec();
    words.retain(|word| {
        !NEEDLESS.iter().any(|it| word.starts_with(it)) && !word.ends_with("=fairmark_ignores")
    });
    if let Some(first) = words.first_mut()
        && first.starts_with('/')
        && which::which(base_name(first)).is_ok()
    {
        *first = base_name(first).to_owned();
    }
    words
}
