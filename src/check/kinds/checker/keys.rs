//! The keys of a `checker` check.

use super::judge::Checker;
use super::kattis::Validator;
use super::program::{self, PROGRAM};
use crate::check::kind::{Kind, Resolved};
use crate::check::launch::{LaunchKeys, keys_with_launch};
use crate::check::resolver::Resolver;
use crate::check::run::{Failed, Replay, Runner, Subject};
use crate::language::plan::BuildMode;
use crate::results::{Judged, Verdict, Visibility};
use crate::spec::{self, At};
use crate::store::{Blob, Digest, Files};
use crate::support::error::Result;
use crate::support::files::stays_inside;
use std::sync::Arc;

keys_with_launch! {
    /// The checker's source file, or a folder of its files.
    checker: At<String>,
    #[serde(default)]
    protocol: Protocol,
    /// Further arguments for the checker.
    #[serde(default)]
    checker_args: Vec<At<String>>,
    /// What a Kattis validator writes in score.txt for the best answer. The default is 1.
    best_score: Option<At<f64>>,
    /// What the checker finds in the file `answer`.
    answer: Option<At<String>>,
    /// A file that holds the answer.
    answer_file: Option<At<String>>,
    /// Files that the program writes. The checker finds them in its folder.
    #[serde(default)]
    reads: Vec<At<String>>,
}

#[derive(Clone, Copy, Default, PartialEq, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Protocol {
    /// It is run as `checker input output answer`, and prints pass, fail or a share.
    #[default]
    Fairmark,
    /// It is an output validator of Kattis's problem package format.
    Kattis,
    /// It is such a validator, and talks to the program while that runs.
    Interactive,
}

impl Kind for Checker {
    type Keys = Keys;

    const RUNS_WHOLE_PROGRAM: bool = true;

    fn stdin(&self) -> Option<&Blob> {
        self.launch.stdin.as_ref()
    }

    fn with_stdin(&self, stdin: Blob) -> Option<Checker> {
        let mut case = self.clone();
        case.launch.stdin = Some(stdin);
        Some(case)
    }

    fn right_answer(&self) -> Option<Digest> {
        Some(Digest::of(&(&self.answer, &self.launch.stdin)))
    }

    fn answer_paths(keys: &Keys) -> Vec<&str> {
        keys.launch()
            .paths(keys.answer_file.iter().chain([&keys.checker]))
    }

    fn resolve(keys: &Keys, resolver: &Resolver) -> Result<Vec<Resolved<Checker>>> {
        let validator = keys.validator(resolver)?;
        let checker = Arc::new(program::track(
            &keys.checker,
            validator.is_some(),
            resolver,
        )?);
        for file in &keys.reads {
            if !stays_inside(file) || checker.provided.contains_key(file.as_str()) {
                let help = "use a plain relative name that the checker's own files do not have";
                return Err(resolver.error_at(file.span(), "this name cannot be used", help));
            }
        }
        let (inline, file) = (keys.answer.as_ref(), keys.answer_file.as_ref());
        let answer = keys
            .launch()
            .inline_or_file(resolver, "answer", inline, file)?;

        let mut cases = Vec::new();
        for variant in keys.launch().variants(resolver)? {
            let case = Checker {
                launch: variant.launch,
                answer: variant.answer.or_else(|| answer.clone()),
                reads: spec::plain(&keys.reads),
                checker: Arc::clone(&checker),
                checker_args: spec::plain(&keys.checker_args),
                validator: validator.clone(),
            };
            cases.push(Resolved::single(variant.name, case));
        }
        Ok(cases)
    }

    fn is_of_first_format(&self) -> bool {
        self.validator.is_none() && self.checker_args.is_empty()
    }

    fn own_tools(&self, runner: &dyn Runner) -> Judged<Option<Digest>> {
        let checker = runner.derive(Arc::clone(&self.checker), Files::new());
        checker.key(PROGRAM, BuildMode::Plain).map(Some)
    }

    fn replay(&self, subject: &Subject, _: &Failed) -> Judged<Option<Replay>> {
        let mut replay = self.launch.replay(subject);
        if let Some(said) = self.validators_lines(subject)? {
            replay.stdin = Some(said);
        }
        Ok(Some(replay))
    }

    fn judge(&self, subject: &Subject) -> Judged<Vec<Verdict>> {
        Ok(vec![self.verdict(subject)?])
    }
}

impl Keys {
    fn validator(&self, resolver: &Resolver) -> Result<Option<Validator>> {
        if let Some(argument) = self.checker_args.iter().find(|it| it.contains('\0')) {
            return Err(resolver.error_at(
                argument.span(),
                "this holds a NUL",
                "no program can be given one",
            ));
        }
        if let Some(score) = &self.best_score
            && (self.protocol == Protocol::Fairmark || !score.is_normal() || **score < 0.0)
        {
            let help = "give a number above 0, and set protocol = \"kattis\"";
            return Err(resolver.error_at(score.span(), "this score cannot be used", help));
        }
        if let (Protocol::Interactive, Some(file)) = (self.protocol, self.reads.first()) {
            let problem = "an interactive checker has started before the program writes this";
            return Err(resolver.error_at(file.span(), problem, "remove `reads`"));
        }

        Ok((self.protocol != Protocol::Fairmark).then(|| Validator {
            is_interactive: self.protocol == Protocol::Interactive,
            best_score: self.best_score.as_deref().copied().unwrap_or(1.0),
            is_hidden: resolver.check.visibility != Visibility::Public,
        }))
    }
}
