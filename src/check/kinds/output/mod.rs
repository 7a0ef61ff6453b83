//! The `output` check: given arguments, stdin and files, are stdout, stderr, the exit code and written files right?

mod compare;
mod diff;
mod symbols;

use crate::check::launch::{Launch, Variant, keys_with_launch};
use crate::check::run::Finished;
use crate::check::{Kind, Resolver, Subject};
use crate::results::{Judged, Points, Verdict};
use crate::sandbox::{End, Stream};
use crate::spec::At;
use crate::store::Blob;
use crate::support::error::Result;
use crate::support::files::stays_inside;
use crate::support::text;
pub(in crate::check) use compare::{Comparison, Ignore, Mode};
pub(in crate::check) use diff::explain;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

keys_with_launch! {
    /// What the program must print.
    stdout: Option<At<String>>,
    /// A file that holds what it must print.
    stdout_file: Option<At<String>>,
    /// What it must print on stderr. By default stderr is not compared.
    stderr: Option<At<String>>,
    /// A file that holds what it must print on stderr.
    stderr_file: Option<At<String>>,
    /// A number, or "any". The default is 0.
    exit_code: Option<At<ExitCode>>,
    /// Files that it must write, by name.
    #[serde(default)]
    writes: BTreeMap<String, At<Written>>,
    /// What to take from the reference: "stdout", "stderr", "exit_code", or the name of a file that it writes.
    #[serde(default)]
    from_reference: Vec<At<String>>,
    #[serde(default)]
    compare: Mode,
    /// Differences that do not count.
    #[serde(default)]
    ignore: Vec<Ignore>,
    /// With compare = "tokens": how far a number may be off, absolutely or relative to the expected one.
    tolerance: Option<At<f64>>,
    /// The share, from 0 to 1, that a near miss earns. The default is 0.
    near_miss: Option<At<Points>>,
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "write a number from 0 to 255, or \"any\"")]
enum ExitCode {
    Is(u8),
    Any(Any),
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Any {
    Any,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Written {
    /// The file's contents.
    text: Option<At<String>>,
    /// A file that holds its contents.
    file: Option<At<String>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Target {
    Stdout,
    Stderr,
    File(String),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Output {
    launch: Launch,
    expected: Vec<(Target, Blob)>,
    /// `None` accepts any.
    exit_code: Option<i32>,
    comparison: Comparison,
    near_miss: Option<Points>,
}

impl Kind for Output {
    type Keys = Keys;

    fn resolve(keys: &Keys, resolver: &Resolver) -> Result<Vec<(Option<String>, Output)>> {
        if let Some(share) = keys
            .near_miss
            .as_ref()
            .filter(|share| !(Points::ZERO..Points::ONE).contains(share))
        {
            return Err(resolver.error_at(
                share.span(),
                "this share is not from 0 to below 1",
                "to give full marks, use `ignore`",
            ));
        }
        if let Some(tolerance) = keys
            .tolerance
            .as_ref()
            .filter(|t| keys.compare != Mode::Tokens || !(0.0..f64::INFINITY).contains(&***t))
        {
            return Err(resolver.error_at(
                tolerance.span(),
                "this tolerance cannot be used",
                "give 0 or more, and set compare = \"tokens\"",
            ));
        }
        let launch = keys.launch();
        let mut given = vec![
            (
                Target::Stdout,
                launch.inline_or_file(resolver, "stdout", &keys.stdout, &keys.stdout_file)?,
            ),
            (
                Target::Stderr,
                launch.inline_or_file(resolver, "stderr", &keys.stderr, &keys.stderr_file)?,
            ),
        ];
        for (name, written) in &keys.writes {
            let contents = launch.inline_or_file(resolver, "text", &written.text, &written.file)?;
            if contents.is_none() || !stays_inside(name) {
                return Err(resolver.error_at(
                    written.span(),
                    "this is not a file that can be checked",
                    "use a plain relative name, with `text` or `file`",
                ));
            }
            given.push((Target::File(name.clone()), contents));
        }
        let given: Vec<(Target, Blob)> = given
            .into_iter()
            .filter_map(|(target, blob)| Some((target, blob?)))
            .collect();
        launch
            .variants(resolver)?
            .into_iter()
            .map(|variant| {
                Ok((
                    variant.name.clone(),
                    Output::new(keys, resolver, variant, given.clone())?,
                ))
            })
            .collect()
    }

    fn judge(&self, subject: &Subject) -> Judged<()> {
        let finished = self.launch.run(
            subject,
            self.expected
                .iter()
                .map(|(_, blob)| blob.len)
                .max()
                .unwrap_or(0),
        )?;
        self.examine(subject, &finished)
            .or_else(|verdict| self.launch.explain(&finished, *verdict)?.fail())
    }
}

impl Output {
    fn new(
        keys: &Keys,
        resolver: &Resolver,
        variant: Variant,
        mut expected: Vec<(Target, Blob)>,
    ) -> Result<Output> {
        let mut exit_code = match keys.exit_code.as_deref() {
            Some(ExitCode::Any(Any::Any)) => None,
            Some(ExitCode::Is(code)) => Some(i32::from(*code)),
            None => Some(0),
        };
        expected.splice(0..0, variant.answer.map(|answer| (Target::Stdout, answer)));
        if !keys.from_reference.is_empty() {
            let (code, answers) = ask_reference(keys, resolver, &variant.launch)?;
            if keys.from_reference.iter().any(|what| **what == "exit_code") {
                exit_code = Some(code);
            } else if exit_code.is_some_and(|wanted| wanted != code) {
                return Err(resolver.error(
                    format!("the reference exits with code {code}"),
                    "mend the check's input, or set `exit_code`",
                ));
            }
            expected.extend(answers);
        }
        let has = |target: &Target| expected.iter().filter(|(own, _)| own == target).count();
        if let Some((target, _)) = expected.iter().find(|(target, _)| has(target) > 1) {
            return Err(resolver.error(
                format!("{} is expected twice", target.name()),
                "keep one: inline, a file, a pair or the reference",
            ));
        } else if let (Some(glob), Some(name), 0) =
            (&keys.pairs, &variant.name, has(&Target::Stdout))
        {
            return Err(resolver.error_at(
                glob.span(),
                format!("{name}.in has no {name}.out or {name}.ans"),
                "add it, or set from_reference = [\"stdout\"]",
            ));
        } else if expected.is_empty()
            && keys.from_reference.is_empty()
            && (keys.exit_code.is_none() || exit_code.is_none())
        {
            return Err(resolver.error(
                "this check expects nothing",
                "add `stdout`, `stdout_file`, `pairs` or from_reference = [\"stdout\"]",
            ));
        }
        let comparison = Comparison {
            mode: keys.compare,
            ignore: keys.ignore.clone(),
            tolerance: keys.tolerance.as_deref().copied(),
        };
        for (_, blob) in expected.iter().filter(|_| keys.compare == Mode::Pattern) {
            comparison.pattern(blob).map_err(|why| {
                resolver.error("the expected text is not a valid pattern", why.to_string())
            })?;
        }
        let near_miss = keys
            .near_miss
            .as_deref()
            .copied()
            .filter(|share| *share > Points::ZERO);
        Ok(Output {
            launch: variant.launch,
            expected,
            exit_code,
            comparison,
            near_miss,
        })
    }

    fn examine(&self, subject: &Subject, finished: &Finished) -> Judged<()> {
        // An uncaught error is no crash if its exit code is just what the check asks for.
        let code = match (finished.run.end, self.exit_code) {
            (End::Exited(code), Some(wanted))
                if code == wanted && finished.leak_checker.is_none() =>
            {
                code
            }
            _ => finished.survived(subject)?,
        };
        finished.leak(subject)?.map_or(Ok(()), Verdict::fail)?;
        let mut faults = Vec::new();
        let is_right = |target: &Target, expected: &Blob| {
            *target == Target::Stdout
                && self.comparison.mode != Mode::Pattern
                && finished.run.printed_exactly(Stream::Stdout, expected)
        };
        for (target, expected) in self
            .expected
            .iter()
            .filter(|(target, expected)| !is_right(target, expected))
        {
            faults.extend(match target.read(finished)? {
                Some(got) => explain(&target.name(), &self.comparison, expected, &got)?,
                None => Some(
                    Verdict::wrong(format!("the program did not write {}", target.name()))
                        .text("It must be a plain file, not a link."),
                ),
            });
        }
        let mut said = String::new();
        if let Some(wanted) = self.exit_code.filter(|&wanted| wanted != code) {
            let verdict =
                Verdict::wrong(format!("the exit code is {code}, and should be {wanted}"))
                    .cause("the exit code is wrong");
            faults.push(verdict);
            // A program that gave up has most likely said why.
            said = finished.stderr_tail()?;
        }
        faults.sort_by_key(|fault| fault.near_miss);
        let mut faults = faults.into_iter();
        let Some(first) = faults.next() else {
            return finished.leaks_were_checked();
        };
        let partial = self.near_miss.filter(|_| first.near_miss);
        let also =
            |verdict: Verdict, other: Verdict| verdict.text(format!("Also, {}.", other.summary));
        let verdict = faults.take(3).fold(Verdict { partial, ..first }, also);
        verdict
            .lines("last on stderr", text::tail(said.as_bytes(), 3, 200))
            .fail()
    }
}

impl Target {
    fn name(&self) -> String {
        match self {
            Target::Stdout => "the output".into(),
            Target::Stderr => "stderr".into(),
            Target::File(name) => text::escape(name),
        }
    }

    fn read(&self, finished: &Finished) -> Result<Option<Blob>> {
        match self {
            Target::Stdout => finished.run.output(Stream::Stdout).map(Some),
            Target::Stderr => finished.run.output(Stream::Stderr).map(Some),
            Target::File(name) => finished.run.file(name),
        }
    }
}

fn ask_reference(
    keys: &Keys,
    resolver: &Resolver,
    launch: &Launch,
) -> Result<(i32, Vec<(Target, Blob)>)> {
    let target = |what: &At<String>| match what.as_str() {
        "stdout" => Ok(Target::Stdout),
        "stderr" => Ok(Target::Stderr),
        name if stays_inside(name) => Ok(Target::File(name.into())),
        _ => Err(resolver.error_at(
            what.span(),
            "this file is outside the program's folder",
            "use a plain relative name",
        )),
    };
    let targets: Vec<Target> = keys
        .from_reference
        .iter()
        .filter(|what| ***what != "exit_code")
        .map(target)
        .collect::<Result<_>>()?;
    resolver.ask_reference(resolver.program(), &(launch, &targets), |reference| {
        let finished = launch.run(reference, 512 << 20)?;
        let code = finished.survived(reference)?;
        let answer = |target: &Target| -> Judged<(Target, Blob)> {
            Ok((
                target.clone(),
                target
                    .read(&finished)?
                    .ok_or_else(|| Verdict::wrong(format!("it did not write {}", target.name())))?,
            ))
        };
        Ok((code, targets.iter().map(answer).collect::<Judged<_>>()?))
    })
}
