//! The `source` check: rules on the text of a hand-in. It is parsed, so comments and strings do not count.

mod breach;
mod imports;
mod interface;
mod types;
mod words;
use breach::Breach;

use crate::build;
use crate::check::{Kind, Resolver, Subject};
use crate::language::syntax::{self, Grammar, OwnCode, Parsed};
use crate::results::{Judged, Location, Verdict};
use crate::spec::{At, plain};
use crate::support::error::Result;
use crate::support::text;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Keys {
    /// Names or globs of the files that the rules cover. The default is all that the student hands in.
    #[serde(default)]
    files: Vec<At<String>>,
    /// The only headers or modules that may be included or imported.
    imports: Option<Vec<String>>,
    /// The only types that may be named, beside primitives and those that the files define.
    types: Option<Vec<String>>,
    /// Keywords and names that may not be used, such as "goto" or "std::sort".
    #[serde(default)]
    forbid: Vec<String>,
    /// The public interface must be that of the starter files.
    #[serde(default)]
    same_interface: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct SourceRules {
    files: Vec<String>,
    imports: Option<Vec<String>>,
    types: Option<Vec<String>>,
    forbid: Vec<String>,
    same_interface: bool,
}

impl Kind for SourceRules {
    type Keys = Keys;

    const RUNS: bool = false;

    fn resolve(keys: &Keys, resolver: &Resolver) -> Result<Vec<(Option<String>, SourceRules)>> {
        if keys.imports.is_none()
            && keys.types.is_none()
            && keys.forbid.is_empty()
            && !keys.same_interface
        {
            return Err(resolver.error(
                "this check has no rule",
                "add `imports`, `types`, `forbid` or `same_interface`",
            ));
        }
        let limit = "set `languages` to those that the check is for";
        for language in resolver.spec.languages.iter().filter(|language| {
            resolver
                .check
                .languages
                .contains(&language.language.to_string())
        }) {
            let name = &language.language.to_string();
            let is_known = |file: &&At<String>| {
                language.is_handed_in(file)
                    || language
                        .patterns()
                        .any(|own| crate::language::matches(file, own))
            };
            if let Some(file) = keys.files.iter().find(|file| !is_known(file)) {
                let help = format!("{} Or {limit}", text::suggest(file, language.patterns()));
                return Err(resolver.error_at(
                    file.span(),
                    format!("a {name} hand-in has no such file"),
                    help,
                ));
            } else if language
                .language
                .grammar()
                .is_none_or(|grammar| keys.types.is_some() && !grammar.names_its_types())
            {
                return Err(
                    resolver.error(format!("these rules cannot be checked for {name}"), limit)
                );
            } else if keys.same_interface && language.starter.is_empty() {
                return Err(resolver.error(
                    format!("`same_interface` needs starter files for {name}"),
                    "add a `starter` folder",
                ));
            }
        }
        let (imports, types, forbid) = (
            keys.imports.clone(),
            keys.types.clone(),
            keys.forbid.clone(),
        );
        Ok(vec![(
            None,
            SourceRules {
                files: plain(&keys.files),
                imports,
                types,
                forbid,
                same_interface: keys.same_interface,
            },
        )])
    }

    fn judge(&self, subject: &Subject) -> Judged<()> {
        let (language, own) = (subject.builder.language, &subject.builder.files);
        let covers = |name: &str| {
            self.files.is_empty()
                || self
                    .files
                    .iter()
                    .any(|pattern| crate::language::matches(pattern, name))
        };
        if let Some(lacking) = language.lacking(own).find(|name| covers(name)) {
            return build::missing(lacking).fail();
        }
        let mut files = Vec::new();
        let Some(grammar) = language.language.grammar() else {
            return Ok(());
        };
        for (name, blob) in own.iter().filter(|(name, _)| covers(name)) {
            let text =
                String::from_utf8_lossy(&blob.start(syntax::MAX_BYTES as u64 + 1)?).into_owned();
            let too_large = || {
                Verdict::wrong(format!(
                    "{} is too large or too tangled to parse: the limits are 1 MiB, and 1,000 levels of nesting",
                    text::escape(name)
                ))
            };
            files.push((name, grammar.parse(text).ok_or_else(too_large)?));
        }
        let defined = OwnCode {
            files: files.iter().map(|(name, _)| name.as_str()).collect(),
            names: files
                .iter()
                .flat_map(|(_, parsed)| types::defined_names(parsed))
                .collect(),
        };
        for (name, parsed) in &files {
            let starter = language
                .starter
                .get(*name)
                .filter(|_| self.same_interface)
                .map(|blob| blob.text())
                .transpose()?;
            let starter = starter.and_then(|text| grammar.parse(text));
            if let Some(Breach { line, verdict }) =
                self.breach(grammar, parsed, starter.as_ref(), &defined)
            {
                let quoted = parsed
                    .text
                    .lines()
                    .nth(line as usize - 1)
                    .map(|text| format!("{line} | {}", text::clip(text.trim(), 120)));
                return verdict
                    .at(Some(Location {
                        file: text::escape(name),
                        line,
                    }))
                    .lines("", Vec::from_iter(quoted))
                    .fail();
            }
        }
        Ok(())
    }
}

impl SourceRules {
    pub(in crate::check) fn breach(
        &self,
        language: &dyn Grammar,
        parsed: &Parsed,
        starter: Option<&Parsed>,
        own: &OwnCode,
    ) -> Option<Breach> {
        (self
            .imports
            .as_ref()
            .and_then(|allowed| imports::check(language, parsed, allowed, own)))
        .or_else(|| types::check(parsed, self.types.as_ref()?, &own.names))
        .or_else(|| words::check(parsed, &self.forbid))
        .or_else(|| interface::check(language, parsed, starter?))
    }

    /// Each rule alone, so that none hides another.
    #[cfg(any(test, fuzzing))]
    pub fn for_fuzzing() -> [SourceRules; 4] {
        let none = || SourceRules {
            files: Vec::new(),
            imports: None,
            types: None,
            forbid: Vec::new(),
            same_interface: true,
        };
        [
            SourceRules {
                imports: Some(Vec::new()),
                ..none()
            },
            SourceRules {
                types: Some(Vec::new()),
                ..none()
            },
            SourceRules {
                forbid: vec!["goto".into()],
                ..none()
            },
            none(),
        ]
    }
}
