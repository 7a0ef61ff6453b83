//! The keys of a `source` check, and whether each language can be held to them.

use super::rules::SourceRules;
use super::words;
use crate::check::kind::{Kind, Resolved};
use crate::check::resolver::Resolver;
use crate::check::run::{Runner, Subject};
use crate::language::syntax::Grammar;
use crate::language::{Track, matches};
use crate::results::{Judged, Verdict};
use crate::spec::{At, plain};
use crate::store::Digest;
use crate::support::error::Result;
use crate::support::text;
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Keys {
    /// Names or globs of the files that the rules cover. The default is all that the student hands
    /// in.
    #[serde(default)]
    files: Vec<At<String>>,
    /// The only headers or modules that may be included or imported.
    imports: Option<Vec<String>>,
    /// The only types that may be named, beside primitives and those that the files define.
    types: Option<Vec<String>>,
    /// Keywords, operators and names of the library that may not be used, such as "goto" or
    /// "std::sort".
    #[serde(default)]
    forbid: Vec<String>,
    /// The public interface must be that of the starter files.
    #[serde(default)]
    same_interface: bool,
}

impl Kind for SourceRules {
    type Keys = Keys;

    const NAMES_A_PROGRAM: bool = false;

    fn resolve(keys: &Keys, resolver: &Resolver) -> Result<Vec<Resolved<SourceRules>>> {
        if !keys.has_a_rule() {
            let help = "add `imports`, `types`, `forbid` or `same_interface`";
            return Err(resolver.error("this check has no rule", help));
        }
        for track in &resolver.spec.tracks {
            if resolver.check.languages.contains(&track.language) {
                keys.check_against(track, resolver)?;
            }
        }

        keys.warn_of_idle_words(resolver);

        let rules = SourceRules {
            files: plain(&keys.files),
            imports: keys.imports.clone(),
            types: keys.types.clone(),
            forbid: keys.forbid.clone(),
            same_interface: keys.same_interface,
        };
        Ok(vec![Resolved::single(None, rules)])
    }

    fn own_tools(&self, runner: &dyn Runner) -> Judged<Option<Digest>> {
        Ok(runner.track().language.grammar().map(version_of))
    }

    fn judge(&self, subject: &Subject) -> Judged<Vec<Verdict>> {
        self.examine(subject.runner.track(), subject.runner.files())?;
        Ok(vec![Verdict::passed()])
    }
}

/// A build that ignores `Cargo.lock` may have any version of a grammar, and this tells them apart.
fn version_of(grammar: &dyn Grammar) -> Digest {
    let grammar = grammar.tree_sitter();
    let sizes = [
        grammar.abi_version(),
        grammar.node_kind_count(),
        grammar.parse_state_count(),
    ];
    Digest::of(&sizes)
}

impl Keys {
    fn has_a_rule(&self) -> bool {
        self.imports.is_some()
            || self.types.is_some()
            || !self.forbid.is_empty()
            || self.same_interface
    }

    /// An entry need serve only one of the check's languages.
    fn warn_of_idle_words(&self, resolver: &Resolver) {
        for word in &self.forbid {
            let languages = resolver.check.languages.iter();
            let grammars = languages.filter_map(|language| language.grammar());
            let doubts: Option<Vec<String>> =
                grammars.map(|it| words::doubt_about(word, it)).collect();

            if let Some(doubt) = doubts.into_iter().flatten().next() {
                let (check, word) = (&resolver.check.name, text::escape(word));
                resolver.warn(format!("in {check}, \"{word}\" of `forbid` {doubt}"));
            }
        }
    }

    fn check_against(&self, track: &Track, resolver: &Resolver) -> Result<()> {
        const NARROW: &str = "set `languages` to those that the check is for";
        let language = &track.language;

        for file in &self.files {
            if !track.is_handed_in(file) && !track.patterns().any(|own| matches(file, own)) {
                let problem = format!("a {language} hand-in has no such file");
                let help = format!("{} Or {NARROW}", text::suggest(file, track.patterns()));
                return Err(resolver.error_at(file.span(), problem, help));
            }
        }

        let grammar = language.grammar();
        if !grammar.is_some_and(|grammar| self.types.is_none() || grammar.names_its_types()) {
            let problem = format!("these rules cannot be checked for {language}");
            return Err(resolver.error(problem, NARROW));
        }
        if self.same_interface && track.starter.is_empty() {
            let problem = format!("`same_interface` needs starter files for {language}");
            return Err(resolver.error(problem, "add a `starter` folder"));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use crate::check::fake::{FakeRun, FakeRunner};
    use crate::check::testing::judge;
    use crate::results::SourceMistake;

    #[test]
    fn a_forbidden_word_counts_in_code_alone() {
        let table = "kind = 'source'\nforbid = ['goto']";
        let runner = FakeRunner::new(|_| FakeRun::printing(""));

        let mentions = runner.clone().with_source("// goto\nchar *s = \"goto\";\n");
        assert!(judge(table, None, &mentions).is_pass());

        let uses = runner.with_source("void f(void) {\n  a: goto a;\n}\n");
        let verdict = judge(table, None, &uses);
        assert_eq!(
            verdict.reason,
            SourceMistake::Word {
                word: "goto".into()
            }
            .into()
        );
        assert_eq!(verdict.location.unwrap().to_string(), "own.c:2");
        assert_eq!(uses.runs(), 0);
    }
}
