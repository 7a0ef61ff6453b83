//! What a problem package says of itself, in the legacy format or that of 2023 or 2025.

use crate::store::Files;
use crate::support::error::{Error, Result};
use crate::support::{decoding, text};
use crate::workflow::import::project::TIME_LIMIT;
use std::path::Path;
use yaml_rust2::{Yaml, YamlLoader};

const PROBLEM: &str = "problem.yaml";

/// Kattis works a limit out from the solutions, where the package gives none.
pub const USUAL_SECONDS: f64 = 2.0;
const USUAL_MIB: f64 = 2048.0;

/// The keys that say how a problem is judged, each with its words.
const SORTS: [(&str, &[&str]); 2] = [
    ("type", &["pass-fail", "scoring", "interactive"]),
    ("validation", &["default", "custom", "interactive", "score"]),
];

const MAX_YAML_BYTES: u64 = 1 << 20;

pub struct Package<'a> {
    /// Where it was read from.
    pub path: &'a Path,
    pub files: &'a Files,
    problem: Yaml,
}

pub fn is_package(files: &Files) -> bool {
    files.contains_key(PROBLEM)
}

/// A list, or a string of them.
pub fn words(value: &Yaml) -> Vec<String> {
    match value {
        Yaml::Array(items) => items.iter().flat_map(words).collect(),
        Yaml::String(text) | Yaml::Real(text) => {
            text.split_whitespace().map(String::from).collect()
        }
        Yaml::Integer(number) => vec![number.to_string()],
        _ => Vec::new(),
    }
}

/// The last of its words, if that is a number of 0 or more.
pub fn number(value: &Yaml) -> Option<f64> {
    let number: f64 = words(value).last()?.parse().ok()?;
    (0.0..1e9).contains(&number).then_some(number)
}

impl<'a> Package<'a> {
    pub fn of(path: &'a Path, files: &'a Files) -> Result<Package<'a>> {
        let mut package = Package {
            path,
            files,
            problem: Yaml::Null,
        };
        package.problem = package.yaml(PROBLEM)?;
        package.check_sort()?;
        Ok(package)
    }

    fn check_sort(&self) -> Result<()> {
        let path = self.path.join(PROBLEM);
        for sort in ["multi-pass", "submit-answer"] {
            if self.is(sort) {
                let problem = format!("this is a {sort} problem, which fairmark cannot judge");
                return Err(Error::in_file(&path, problem));
            }
        }

        for (key, choices) in SORTS {
            let mut given = words(&self.problem[key]).into_iter();
            if let Some(word) = given.find(|it| !choices.contains(&it.as_str())) {
                let (shown, help) = (text::clip(&word, 40), text::suggest(&word, choices));
                let problem = format!("`{key}` cannot be `{shown}`: {help}");
                return Err(Error::in_file(&path, problem));
            }
        }
        Ok(())
    }

    /// A file that is not there is empty.
    pub fn yaml(&self, name: &str) -> Result<Yaml> {
        let Some(blob) = self.files.get(name) else {
            return Ok(Yaml::Null);
        };
        let refusal = |why: String| Error::in_file(&self.path.join(name), why);
        let text = decoding::decode(&blob.start(MAX_YAML_BYTES)?);
        // A few aliases of aliases can stand for gigabytes.
        if blob.len > MAX_YAML_BYTES || (text.contains('&') && text.matches('*').count() > 20) {
            return Err(refusal(
                "this is over 1 MiB, or has more than 20 aliases. Write it out plainly".into(),
            ));
        }
        let documents = YamlLoader::load_from_str(&text)
            .map_err(|why| refusal(format!("this is not valid YAML: {why}")))?;
        Ok(documents.into_iter().next().unwrap_or(Yaml::Null))
    }

    /// Whether it is of a type such as `scoring` or `interactive`.
    pub fn is(&self, sort: &str) -> bool {
        let all = [&self.problem["type"], &self.problem["validation"]];
        all.into_iter().flat_map(words).any(|it| it == sort)
    }

    pub fn is_legacy(&self) -> bool {
        words(&self.problem["problem_format_version"])
            .iter()
            .all(|it| it.starts_with("legacy"))
    }

    pub fn validator_args(&self) -> Vec<String> {
        words(&self.problem["validator_flags"])
    }

    pub fn seconds(&self) -> Option<f64> {
        let from_file = self.files.get(TIME_LIMIT).and_then(|it| it.text().ok());
        let seconds = number(&self.problem["limits"]["time_limit"])
            .or(from_file.and_then(|it| number(&Yaml::String(it))));
        seconds.filter(|it| *it > 0.0)
    }

    pub fn memory_mib(&self) -> f64 {
        number(&self.problem["limits"]["memory"]).unwrap_or(USUAL_MIB)
    }

    /// The files under a folder, each with its path from there.
    pub fn under(&self, folder: &str) -> impl Iterator<Item = (&'a str, &'a String)> {
        let folder = format!("{folder}/");
        self.files
            .keys()
            .filter_map(move |name| Some((name.strip_prefix(&folder)?, name)))
    }

    /// The deepest folder or file that holds all of the output validator. `None` for the default one.
    pub fn validator(&self) -> Option<String> {
        if self.is_legacy() && !self.is("custom") && !self.is("interactive") {
            return None;
        }
        for top in ["output_validator", "output_validators"] {
            let Some((first, _)) = self.under(top).next() else {
                continue;
            };
            let entry = first.split('/').next()?;
            let is_only = self
                .under(top)
                .all(|(name, _)| name.split('/').next() == Some(entry));
            let is_one_of_several = top.ends_with('s') && first.contains('/');
            return Some(if is_only || is_one_of_several {
                format!("{top}/{entry}")
            } else {
                top.to_owned()
            });
        }
        None
    }
}
