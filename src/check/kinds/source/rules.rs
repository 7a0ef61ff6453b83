//! The rules of one `source` check, and how a hand-in's files are held to them.

use super::breach::Breach;
use super::own_names::OwnNames;
use super::{imports, interface, types, words};
use crate::build;
use crate::language::syntax::{self, Alias, Grammar, Lookup, OwnCode, Parsed};
use crate::language::{Track, matches};
use crate::results::{Judged, Location, SourceMistake, Verdict};
use crate::store::Files;
use crate::support::error::{Error, Result};
use crate::support::text;
use serde::{Deserialize, Serialize};

const MOST_SHOWN: usize = 8;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct SourceRules {
    pub files: Vec<String>,
    pub imports: Option<Vec<String>>,
    pub types: Option<Vec<String>>,
    pub forbid: Vec<String>,
    pub same_interface: bool,
}

impl SourceRules {
    pub(super) fn examine(&self, track: &Track, own: &Files) -> Judged<()> {
        if let Some(lacking) = track.lacking(own).find(|name| self.covers(name)) {
            return build::missing(lacking).fail();
        }
        let language = &track.language;
        let grammar = language
            .grammar()
            .ok_or_else(|| Error::Grader(format!("cannot parse {language}")))?;

        let files = self.parse_covered(grammar, own)?;
        let code = own_code(grammar, &files);
        let hand_in = Covered::of(grammar, &code, files.iter().map(|(_, parsed)| parsed));

        let mut verdicts = Vec::new();
        for (name, parsed) in &files {
            let starter = self.starter_of(name, track, grammar)?;
            let mut breaches = self.breaches(&hand_in, parsed, starter.as_ref());
            breaches.truncate(MOST_SHOWN - verdicts.len());
            verdicts.extend(
                breaches
                    .into_iter()
                    .map(|it| with_its_line(it, name, parsed)),
            );
        }

        let mut verdicts = verdicts.into_iter();
        let Some(first) = verdicts.next() else {
            return Ok(());
        };
        let others = verdicts.map(|it| it.explain().headline());
        first.lines("also", others.collect()).fail()
    }

    fn covers(&self, name: &str) -> bool {
        self.files.is_empty() || self.files.iter().any(|pattern| matches(pattern, name))
    }

    fn parse_covered<'a>(
        &self,
        grammar: &dyn Grammar,
        own: &'a Files,
    ) -> Judged<Vec<(&'a str, Parsed)>> {
        let mut files = Vec::new();
        for (name, blob) in own.iter().filter(|(name, _)| self.covers(name)) {
            // One byte past the limit is enough for the grammar to refuse the file.
            let bytes = blob.start(syntax::MAX_BYTES as u64 + 1)?;
            let Some(parsed) = grammar.parse(String::from_utf8_lossy(&bytes).into_owned()) else {
                let file = text::escape(name);
                return Verdict::of(SourceMistake::Unparsable { file }).fail();
            };
            files.push((name.as_str(), parsed));
        }
        Ok(files)
    }

    /// The starter file whose interface a file must keep.
    fn starter_of(
        &self,
        name: &str,
        track: &Track,
        grammar: &dyn Grammar,
    ) -> Result<Option<Parsed>> {
        match track.starter.get(name) {
            Some(starter) if self.same_interface => Ok(grammar.parse(starter.text()?)),
            _ => Ok(None),
        }
    }

    /// Each import of one of the covered files that is not allowed, and its first breach of each
    /// other rule.
    pub fn breaches(
        &self,
        covered: &Covered,
        parsed: &Parsed,
        starter: Option<&Parsed>,
    ) -> Vec<Breach> {
        let Covered { grammar, code, .. } = *covered;
        let mut breaches = Vec::new();
        if let Some(allowed) = &self.imports {
            breaches.extend(imports::check(grammar, parsed, allowed, code));
        }
        if let Some(allowed) = &self.types {
            breaches.extend(types::check(grammar, parsed, allowed, code));
        }
        if !self.forbid.is_empty() {
            let aliases = covered.aliases_in(parsed);
            breaches.extend(words::check(parsed, &self.forbid, &covered.names, &aliases));
        }
        if let Some(starter) = starter {
            breaches.extend(interface::check(grammar, parsed, starter));
        }
        breaches
    }
}

/// What the rules know of all the covered files together.
pub struct Covered<'a> {
    grammar: &'a dyn Grammar,
    code: &'a OwnCode<'a>,
    files: Vec<&'a Parsed>,
    names: OwnNames<'a>,
}

impl<'a> Covered<'a> {
    pub fn of(
        grammar: &'a dyn Grammar,
        code: &'a OwnCode<'a>,
        files: impl IntoIterator<Item = &'a Parsed>,
    ) -> Covered<'a> {
        let files = Vec::from_iter(files);
        Covered {
            grammar,
            code,
            names: OwnNames::of(grammar, code, files.iter().copied()),
            files,
        }
    }

    /// A `using` in a header holds in the files that include it, too.
    fn aliases_in(&self, parsed: &Parsed) -> Vec<Alias> {
        let files = match self.grammar.lookup() {
            Lookup::AcrossFiles => &self.files[..],
            Lookup::ByImport => &[parsed],
        };

        let mut aliases = Vec::new();
        for file in files {
            aliases.extend(
                file.nodes()
                    .flat_map(|node| self.grammar.aliases(file, node)),
            );
        }
        aliases
    }
}

fn own_code<'a>(grammar: &dyn Grammar, files: &'a [(&'a str, Parsed)]) -> OwnCode<'a> {
    let mut code = OwnCode::default();
    for (name, parsed) in files {
        code.files.push(name);
        code.names.extend(types::defined_names(parsed));
        code.types.extend(types::defined_types(grammar, parsed));
    }
    code
}

fn with_its_line(Breach { line, verdict }: Breach, name: &str, parsed: &Parsed) -> Verdict {
    let file = text::escape(name);
    let verdict = verdict.at(Some(Location { file, line }));
    match parsed.text.lines().nth(line as usize - 1) {
        Some(code) => verdict.lines(
            "",
            vec![format!("{line} | {}", text::clip(code.trim(), 120))],
        ),
        None => verdict,
    }
}
