//! The keys of a `dialogue` check.

use super::judge::{Dialogue, Expectation, Step};
use crate::check::kind::{Kind, Resolved};
use crate::check::kinds::output::{Comparison, ExitCode, Ignore, Mode};
use crate::check::launch::input_files;
use crate::check::resolver::Resolver;
use crate::check::run::{Caveat, Failed, Replay, Subject};
use crate::results::{Judged, Verdict};
use crate::sandbox::END_OF_INPUT;
use crate::spec::At;
use crate::store::Blob;
use crate::support::error::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;

/// A terminal of macOS takes no more in one line.
const MAX_LINE: usize = 1000;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Keys {
    /// What is typed, and what must be printed, in order.
    steps: At<Vec<At<StepTable>>>,
    /// The program's arguments.
    #[serde(default)]
    args: Vec<At<String>>,
    /// Files to put in the program's folder: the name there, and the path here.
    #[serde(default)]
    files: BTreeMap<String, At<String>>,
    /// A number, or "any". The default is 0.
    exit_code: Option<At<ExitCode>>,
    /// The default of each `expect`.
    compare: Option<Compare>,
    /// The default of each `expect`.
    ignore: Option<Vec<Ignore>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct StepTable {
    /// A line that is typed once the program waits for input.
    send: Option<At<String>>,
    /// What the program prints after the last `send`, up to its next wait or its end.
    expect: Option<At<String>>,
    /// As the last step: the program must wait for input again, and is stopped there.
    #[serde(default)]
    asks_again: bool,
    /// As the last step: the program must exit without waiting for more input.
    #[serde(default)]
    exits: bool,
    /// Types Ctrl-D once the program waits for input.
    #[serde(default)]
    end_input: bool,
    compare: Option<Compare>,
    /// Differences that do not count.
    ignore: Option<Vec<Ignore>>,
    /// With compare = "tokens" or "contains": how far a number may be off, absolutely or relative to
    /// the expected one.
    tolerance: Option<At<f64>>,
    /// In place of `tolerance`: how far a number may be off, whatever its size.
    absolute_tolerance: Option<At<f64>>,
    /// In place of `tolerance`: how far a number may be off, as a share of the expected one.
    relative_tolerance: Option<At<f64>>,
    /// What a report shows in the place of a pattern.
    shown_as: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "CompareInDialogue")]
enum Compare {
    /// Byte for byte.
    #[default]
    Exact,
    /// Word for word, whatever the spacing.
    Tokens,
    /// The expected text is a regular expression that all of the output must match.
    Pattern,
    /// The expected words and numbers are in the output, and not inside others.
    Contains,
}

impl Kind for Dialogue {
    type Keys = Keys;

    const RUNS_WHOLE_PROGRAM: bool = true;

    fn answer_paths(keys: &Keys) -> Vec<&str> {
        keys.files.values().map(|it| it.as_str()).collect()
    }

    fn resolve(keys: &Keys, resolver: &Resolver) -> Result<Vec<Resolved<Dialogue>>> {
        if keys.steps.is_empty() && keys.exit_code.is_none() {
            let help = "add a step such as { send = \"4\" }, or an `exit_code`";
            return Err(resolver.error_at(keys.steps.span(), "this check expects nothing", help));
        }
        if let Some(argument) = keys.args.iter().find(|it| it.contains('\0')) {
            return Err(resolver.error_at(
                argument.span(),
                "this holds a NUL",
                "no program can be given one",
            ));
        }

        let mut steps = Vec::new();
        for (number, table) in (1..).zip(keys.steps.iter()) {
            if table.asks_again && (number < keys.steps.len() || keys.exit_code.is_some()) {
                let help = "make it the last step, with no `exit_code`. Elsewhere, a `send` \
                            already needs the program to ask";
                return Err(resolver.error_at(
                    table.span(),
                    "`asks_again` ends the dialogue",
                    help,
                ));
            }
            if table.exits && number < keys.steps.len() {
                let help = "make it the last step";
                return Err(resolver.error_at(table.span(), "`exits` ends the dialogue", help));
            }
            steps.push(keys.step(table, resolver)?);
        }

        let case = Dialogue {
            args: crate::spec::plain(&keys.args),
            files: input_files(&keys.files, resolver)?,
            exit_code: ExitCode::wanted(keys.exit_code.as_deref()),
            steps,
        };
        Ok(vec![Resolved::single(None, case)])
    }

    fn is_of_first_format(&self) -> bool {
        false
    }

    fn replay(&self, subject: &Subject, _: &Failed) -> Judged<Option<Replay>> {
        Ok(Some(Replay {
            args: self.args.clone(),
            stdin: Some(Blob::new(self.typed().concat().replace(END_OF_INPUT, ""))),
            files: self.files.clone(),
            caveat: matches!(self.steps.last(), Some(Step::AsksAgain)).then_some(Caveat::InputEnds),
            ..Replay::of(subject)
        }))
    }

    fn judge(&self, subject: &Subject) -> Judged<Vec<Verdict>> {
        Ok(vec![self.verdict(subject)?])
    }
}

impl Keys {
    fn step(&self, table: &At<StepTable>, resolver: &Resolver) -> Result<Step> {
        let tolerances = [
            &table.tolerance,
            &table.absolute_tolerance,
            &table.relative_tolerance,
        ];
        let compares = table.compare.is_some()
            || table.ignore.is_some()
            || table.shown_as.is_some()
            || tolerances.iter().any(|it| it.is_some());

        let actions = [
            table.send.is_some(),
            table.expect.is_some(),
            table.asks_again,
            table.exits,
            table.end_input,
        ];
        if actions.iter().filter(|it| **it).count() != 1 || (compares && table.expect.is_none()) {
            let help = "give it one of `send`, `expect`, `asks_again`, `exits` and `end_input`. \
                        The other keys go with `expect`";
            return Err(resolver.error_at(table.span(), "this is not one step", help));
        }

        Ok(match (&table.send, &table.expect) {
            (Some(line), _) => Step::Send(keys_of(line, resolver)?),
            (_, Some(text)) => Step::Expect(self.expectation(text, table, resolver)?),
            _ if table.asks_again => Step::AsksAgain,
            _ if table.exits => Step::Exits,
            _ => Step::Send(END_OF_INPUT.into()),
        })
    }

    fn expectation(
        &self,
        text: &At<String>,
        table: &StepTable,
        resolver: &Resolver,
    ) -> Result<Expectation> {
        let compare = table.compare.or(self.compare).unwrap_or_default();
        let mode = match compare {
            Compare::Exact => Mode::Exact,
            Compare::Tokens | Compare::Contains => Mode::Tokens,
            Compare::Pattern => Mode::Pattern,
        };
        let ignore = table.ignore.as_ref().or(self.ignore.as_ref());
        let tolerances = [
            &table.tolerance,
            &table.absolute_tolerance,
            &table.relative_tolerance,
        ];
        let comparison =
            Comparison::of_keys(mode, ignore.map_or(&[], |it| it), tolerances, resolver)?;

        if compare == Compare::Pattern
            && let Err(why) = comparison.pattern(&Blob::new(text.as_bytes()))
        {
            return Err(resolver.error_at(
                text.span(),
                "this is not a valid pattern",
                why.to_string(),
            ));
        }
        if compare == Compare::Contains && text.trim().is_empty() {
            return Err(resolver.error_at(
                text.span(),
                "every output contains this",
                "give a word or a number",
            ));
        }
        Ok(Expectation {
            text: text.to_string(),
            comparison,
            is_part: compare == Compare::Contains,
            shown: table.shown_as.clone(),
        })
    }
}

/// What is typed for a line.
fn keys_of(line: &At<String>, resolver: &Resolver) -> Result<String> {
    if line.len() > MAX_LINE || line.contains(|c: char| c.is_control() && c != '\t') {
        let help = "give each line a `send` of its own, with no line end or other control \
                    character, and up to 1,000 bytes";
        return Err(resolver.error_at(line.span(), "this cannot be typed as one line", help));
    }
    Ok(format!("{}\n", line.as_str()))
}
