//! The keys of a `source` check, and whether each language can be held to them.

use super::rules::SourceRules;
use crate::check::kind::{Kind, Resolved};
use crate::check::resolver::Resolver;
use crate::check::run::Subject;
use crate::language::{Track, matches};
use crate::results::{Judged, Verdict};
use crate::spec::{At, plain};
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
    /// Keywords and names that may not be used, such as "goto" or "std::sort".
    #[serde(default)]
    forbid: Vec<String>,
    /// The public interface must be that of the starter files.
    #[serde(default)]
    same_interface: bool,
}

impl Kind for SourceRules {
    type Keys = Keys;

    const RUNS: bool = false;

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

        let rules = SourceRules {
            files: plain(&keys.files),
            imports: keys.imports.clone(),
            types: keys.types.clone(),
            forbid: keys.forbid.clone(),
            same_interface: keys.same_interface,
        };
        Ok(vec![Resolved::single(None, rules)])
    }

    fn judge(&self, subject: &Subject) -> Judged<Vec<Verdict>> {
        self.examine(subject.runner.track(), subject.runner.files())?;
        Ok(vec![Verdict::passed()])
    }
}

impl Keys {
    fn has_a_rule(&self) -> bool {
        self.imports.is_some()
            || self.types.is_some()
            || !self.forbid.is_empty()
            || self.same_interface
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
