//! The built-in languages, and the type that stands for any language of a spec.

use super::built_in::BuiltIn;
use super::framework::Framework;
use super::plan::{self, Meter, PackageManager, Recipe, Sanitizer, Sources, Tools};
use super::syntax::Grammar;
use super::{c_family, java, python, rust};
use crate::store::Digest;
use crate::support::error::{Error, Result};
use serde::{Deserialize, Serialize};
use std::fmt::{self, Display};
use std::path::Path;

pub static BUILT_IN: &[&BuiltIn] = &[
    &c_family::C,
    &c_family::CPP,
    &rust::RUST,
    &python::PYTHON,
    &java::JAVA,
];

/// It is stored as its name.
#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub enum Language {
    BuiltIn(&'static BuiltIn),
    /// Any other, which the spec's own commands build and start.
    Custom(String),
}

impl Language {
    pub fn named(name: &str) -> Language {
        match BUILT_IN.iter().find(|built_in| built_in.name == name) {
            Some(built_in) => Language::BuiltIn(built_in),
            None => Language::Custom(name.to_owned()),
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Language::BuiltIn(built_in) => built_in.name,
            Language::Custom(name) => name,
        }
    }

    pub fn built_in(&self) -> Option<&'static BuiltIn> {
        match self {
            Language::BuiltIn(built_in) => Some(built_in),
            Language::Custom(_) => None,
        }
    }

    pub fn grammar(&self) -> Option<&'static dyn Grammar> {
        self.built_in().map(|built_in| built_in.grammar)
    }

    /// Finds its toolchain on this machine.
    pub fn locate(&self) -> Result<Tools> {
        match self {
            Language::BuiltIn(built_in) => built_in.toolchain.locate(),
            Language::Custom(_) => Ok(Tools::of_system()),
        }
    }

    pub fn sanitizer(&self) -> Option<&'static Sanitizer> {
        self.built_in()?.toolchain.sanitizer()
    }

    pub fn meter(&self) -> Option<&'static Meter> {
        self.built_in()?.toolchain.meter()
    }

    pub fn frameworks(&self) -> &'static [&'static Framework] {
        self.built_in().map_or(&[], |built_in| built_in.frameworks)
    }

    pub fn framework(&self, id: &str) -> Result<&'static Framework> {
        let found = self.frameworks().iter().find(|it| it.id == id);
        found.copied().ok_or_else(|| {
            Error::Grader(format!(
                "this fairmark has no framework {id} for {self}. Use a newer one"
            ))
        })
    }

    pub fn package_manager(&self) -> Option<&'static dyn PackageManager> {
        self.built_in()?.package_manager
    }

    /// The language, if its toolchain's own steps build this program.
    pub fn builder_of(&self, sources: &Sources) -> Option<&'static BuiltIn> {
        if sources.program.build.is_some() || sources.listed.is_empty() {
            return None;
        }
        self.built_in()
    }

    /// Plans a program by the toolchain's own steps, unless the spec gives commands for it.
    pub fn plan(&self, sources: &Sources) -> Result<Recipe> {
        if let Some(suite) = &sources.program.suite {
            let framework = self.framework(&suite.framework)?;
            return framework.driver.plan(sources, suite);
        }

        let mut recipe = match self.builder_of(sources) {
            Some(built_in) => built_in.toolchain.plan(sources)?,
            None if sources.is_sanitized() => plan::by_own_commands(sources, self.sanitizer()),
            None => plan::by_own_commands(sources, None),
        };

        if let (Some(built_in), Some(_)) = (self.built_in(), &sources.program.run) {
            built_in.toolchain.complete(&mut recipe.start, sources);
            recipe.key = Digest::of(&(recipe.key, &recipe.start.words));
        }
        Ok(recipe)
    }
}

impl BuiltIn {
    /// The language of a source file, by its extension.
    pub fn of_file(name: &str) -> Option<&'static BuiltIn> {
        let extension = Path::new(name).extension()?.to_str()?;
        BUILT_IN
            .iter()
            .copied()
            .find(|built_in| built_in.extensions.contains(&extension))
    }
}

impl PartialEq for Language {
    fn eq(&self, other: &Language) -> bool {
        self.name() == other.name()
    }
}

impl Eq for Language {}

impl std::hash::Hash for Language {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.name().hash(hasher);
    }
}

impl Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl From<String> for Language {
    fn from(name: String) -> Language {
        Language::named(&name)
    }
}

impl From<Language> for String {
    fn from(language: Language) -> String {
        language.name().to_owned()
    }
}
