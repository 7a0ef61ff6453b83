//! The keys of an `output` check, and the cases that they come to.

use super::compare::{Comparison, Ignore, Mode};
use super::judge::{Output, read_target};
use crate::check::kind::{Kind, Resolved};
use crate::check::launch::{Launch, LaunchKeys, Variant, keys_with_launch};
use crate::check::resolver::Resolver;
use crate::check::run::{Failed, Replay, Subject};
use crate::results::{Judged, OutputMistake, Points, Target, Verdict};
use crate::spec::At;
use crate::store::Blob;
use crate::store::Digest;
use crate::support::error::Result;
use crate::support::files::stays_inside;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// How much the reference is expected to print, which sets the cap on its output.
const REFERENCE_OUTPUT: u64 = 512 << 20;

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
    /// What to take from the reference: "stdout", "stderr", "exit_code", or the name of a file that
    /// it writes.
    #[serde(default)]
    from_reference: Vec<At<String>>,
    #[serde(default)]
    compare: Mode,
    /// Differences that do not count.
    #[serde(default)]
    ignore: Vec<Ignore>,
    /// With compare = "tokens": how far a number may be off, absolutely or relative to the expected
    /// one.
    tolerance: Option<At<f64>>,
    /// In place of `tolerance`: how far a number may be off, whatever its size.
    absolute_tolerance: Option<At<f64>>,
    /// In place of `tolerance`: how far a number may be off, as a share of the expected one.
    relative_tolerance: Option<At<f64>>,
    /// The share, from 0 to 1, that a near miss earns. The default is 0.
    near_miss: Option<At<Points>>,
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "write a number from 0 to 255, or \"any\"")]
pub enum ExitCode {
    Is(u8),
    Any(Any),
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Any {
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

/// What a run of the reference came to.
#[derive(Serialize, Deserialize)]
struct ReferenceRun {
    exit_code: i32,
    answers: Vec<(Target, Blob)>,
}

impl Kind for Output {
    type Keys = Keys;

    const RUNS_WHOLE_PROGRAM: bool = true;

    fn stdin(&self) -> Option<&Blob> {
        self.launch.stdin.as_ref()
    }

    fn with_stdin(&self, stdin: Blob) -> Option<Output> {
        let mut case = self.clone();
        case.launch.stdin = Some(stdin);
        Some(case)
    }

    fn right_answer(&self) -> Option<Digest> {
        let (_, answer) = self.expected.iter().find(|it| it.0 == Target::Stdout)?;
        Some(Digest::of(answer))
    }

    fn answer_paths(keys: &Keys) -> Vec<&str> {
        let streams = keys.stdout_file.iter().chain(&keys.stderr_file);
        let files = keys.writes.values().flat_map(|written| &written.file);
        keys.launch().paths(streams.chain(files))
    }

    fn resolve(keys: &Keys, resolver: &Resolver) -> Result<Vec<Resolved<Output>>> {
        let near_miss = keys.near_miss(resolver)?;
        let tolerances = [
            &keys.tolerance,
            &keys.absolute_tolerance,
            &keys.relative_tolerance,
        ];
        let comparison = Comparison::of_keys(keys.compare, &keys.ignore, tolerances, resolver)?;
        let given = keys.given_answers(resolver)?;

        let mut cases = Vec::new();
        for Variant {
            name,
            launch,
            answer,
        } in keys.launch().variants(resolver)?
        {
            let of_pair = answer.map(|answer| (Target::Stdout, answer));
            let mut case = Output {
                launch,
                expected: of_pair.into_iter().chain(given.clone()).collect(),
                exit_code: ExitCode::wanted(keys.exit_code.as_deref()),
                comparison: comparison.clone(),
                near_miss,
                is_verbatim: keys.verbatim || !keys.from_reference.is_empty(),
            };
            keys.add_references_answers(&mut case, resolver)?;
            keys.check_answers(&case, name.as_deref(), resolver)?;
            cases.push(Resolved::single(name, case));
        }
        Ok(cases)
    }

    fn replay(&self, subject: &Subject, _: &Failed) -> Judged<Option<Replay>> {
        let answer = self.expected.iter().find(|it| it.0 == Target::Stdout);
        Ok(Some(Replay {
            answer: answer.map(|(_, blob)| blob.clone()),
            ..self.launch.replay(subject)
        }))
    }

    fn judge(&self, subject: &Subject) -> Judged<Vec<Verdict>> {
        Ok(vec![self.verdict(subject)?])
    }
}

impl ExitCode {
    /// Of the key, if it is given. `None` accepts any.
    pub fn wanted(key: Option<&ExitCode>) -> Option<i32> {
        match key {
            Some(ExitCode::Any(Any::Any)) => None,
            Some(ExitCode::Is(code)) => Some(i32::from(*code)),
            None => Some(0),
        }
    }
}

impl Comparison {
    /// `tolerances` are the keys `tolerance`, `absolute_tolerance` and `relative_tolerance`.
    pub fn of_keys(
        mode: Mode,
        ignore: &[Ignore],
        tolerances: [&Option<At<f64>>; 3],
        resolver: &Resolver,
    ) -> Result<Comparison> {
        for tolerance in tolerances.into_iter().flatten() {
            if mode != Mode::Tokens || !(0.0..f64::INFINITY).contains(&**tolerance) {
                let problem = "this tolerance cannot be used";
                let help = "give 0 or more, and set compare = \"tokens\"";
                return Err(resolver.error_at(tolerance.span(), problem, help));
            }
        }
        let [both, absolute, relative] = tolerances;
        if let (Some(_), Some(other)) = (both, absolute.as_ref().or(relative.as_ref())) {
            let problem = "`tolerance` sets both the absolute and the relative one";
            return Err(resolver.error_at(other.span(), problem, "remove it, or this"));
        }

        Ok(Comparison {
            mode,
            ignore: ignore.to_vec(),
            tolerance: both.as_deref().copied(),
            absolute_tolerance: absolute.as_deref().copied(),
            relative_tolerance: relative.as_deref().copied(),
        })
    }
}

impl Keys {
    fn near_miss(&self, resolver: &Resolver) -> Result<Option<Points>> {
        let Some(share) = &self.near_miss else {
            return Ok(None);
        };
        if !(Points::ZERO..Points::ONE).contains(share) {
            let problem = "this share is not from 0 to below 1";
            let help = "to give full marks, use `ignore`";
            return Err(resolver.error_at(share.span(), problem, help));
        }
        Ok((**share > Points::ZERO).then_some(**share))
    }

    /// The answers that the table itself gives.
    fn given_answers(&self, resolver: &Resolver) -> Result<Vec<(Target, Blob)>> {
        let launch = self.launch();
        let mut answers = Vec::new();

        let (inline, file) = (self.stdout.as_ref(), self.stdout_file.as_ref());
        if let Some(stdout) = launch.inline_or_file(resolver, "stdout", inline, file)? {
            answers.push((Target::Stdout, stdout));
        }
        let (inline, file) = (self.stderr.as_ref(), self.stderr_file.as_ref());
        if let Some(stderr) = launch.inline_or_file(resolver, "stderr", inline, file)? {
            answers.push((Target::Stderr, stderr));
        }

        for (name, written) in &self.writes {
            let (inline, file) = (written.text.as_ref(), written.file.as_ref());
            match launch.inline_or_file(resolver, "text", inline, file)? {
                Some(contents) if stays_inside(name) => {
                    answers.push((Target::File(name.clone()), contents));
                }
                _ => {
                    let problem = "this is not a file that can be checked";
                    let help = "use a plain relative name, with `text` or `file`";
                    return Err(resolver.error_at(written.span(), problem, help));
                }
            }
        }
        Ok(answers)
    }

    fn add_references_answers(&self, case: &mut Output, resolver: &Resolver) -> Result<()> {
        if self.from_reference.is_empty() {
            return Ok(());
        }

        let mut targets = Vec::new();
        let mut takes_exit_code = false;
        for what in &self.from_reference {
            match what.as_str() {
                "exit_code" => takes_exit_code = true,
                "stdout" => targets.push(Target::Stdout),
                "stderr" => targets.push(Target::Stderr),
                name if stays_inside(name) => targets.push(Target::File(name.into())),
                _ => {
                    let problem = "this file is outside the program's folder";
                    let help = "use a plain relative name";
                    return Err(resolver.error_at(what.span(), problem, help));
                }
            }
        }

        let question = (&case.launch, &targets);
        let run = resolver.ask_reference(resolver.program(), &question, |reference| {
            run_reference(reference, &case.launch, &targets)
        })?;
        if takes_exit_code {
            case.exit_code = Some(run.exit_code);
        } else if case.exit_code.is_some_and(|wanted| wanted != run.exit_code) {
            let problem = format!("the reference exits with code {}", run.exit_code);
            return Err(resolver.error(problem, "mend the check's input, or set `exit_code`"));
        }
        case.expected.extend(run.answers);
        Ok(())
    }

    /// Refuses a case with two answers for one target, or with too few. `name` is its variant's.
    fn check_answers(&self, case: &Output, name: Option<&str>, resolver: &Resolver) -> Result<()> {
        for (target, _) in &case.expected {
            if case.answers_for(target) > 1 {
                let help = "keep one: inline, a file, a pair or the reference";
                return Err(resolver.error(format!("{target} is expected twice"), help));
            }
        }

        if let (Some(glob), Some(name)) = (&self.pairs, name)
            && case.answers_for(&Target::Stdout) == 0
        {
            let problem = format!("{name}.in has no {name}.out or {name}.ans");
            let help = "add it, or set from_reference = [\"stdout\"]";
            return Err(resolver.error_at(glob.span(), problem, help));
        }

        let names_exit_code = matches!(self.exit_code.as_deref(), Some(ExitCode::Is(_)));
        if case.expected.is_empty() && self.from_reference.is_empty() && !names_exit_code {
            let help = "add `stdout`, `stdout_file`, `pairs` or from_reference = [\"stdout\"]";
            return Err(resolver.error("this check expects nothing", help));
        }

        if self.compare == Mode::Pattern {
            for (_, answer) in &case.expected {
                if let Err(why) = case.comparison.pattern(answer) {
                    let problem = "the expected text is not a valid pattern";
                    return Err(resolver.error(problem, why.to_string()));
                }
            }
        }
        Ok(())
    }
}

fn run_reference(reference: &Subject, launch: &Launch, targets: &[Target]) -> Judged<ReferenceRun> {
    let finished = launch.run(reference, REFERENCE_OUTPUT)?;
    let exit_code = finished.survived_or_shown(reference)?;

    let mut answers = Vec::new();
    for target in targets {
        let Some(answer) = read_target(&finished, target)? else {
            return Verdict::of(OutputMistake::NotWritten(target.clone())).fail();
        };
        answers.push((target.clone(), answer));
    }
    Ok(ReferenceRun { exit_code, answers })
}

#[cfg(test)]
mod tests {
    use crate::check::fake::{FakeRun, FakeRunner};
    use crate::check::run::Runner;
    use crate::check::testing;
    use crate::results::testing::points;
    use crate::results::{OutputMistake, Status, Target, Verdict};
    use crate::support::error::{Error, Result};

    fn verdicts(keys: &str, reference: Option<&dyn Runner>, run: FakeRun) -> Result<Vec<Verdict>> {
        let table = format!("kind = 'output'\nprogram = 'main'\n{keys}");
        testing::try_judge(&table, reference, &FakeRunner::new(move |_| run.clone()))
    }

    fn verdict(keys: &str, run: FakeRun) -> Verdict {
        verdicts(keys, None, run).unwrap().remove(0)
    }

    #[test]
    fn a_failure_shows_its_input_and_how_to_repeat_it() {
        let keys = "args = ['a b']\nstdin = \"1 2\\n\"\nstdout = '3'";
        assert!(verdict(keys, FakeRun::printing("3")).is_pass());

        let feedback = verdict(keys, FakeRun::printing("4")).explain().feedback();
        assert!(
            feedback.ends_with(r"printf '1 2\n' | ./main 'a b'"),
            "{feedback}"
        );
    }

    #[test]
    fn a_near_miss_earns_its_share_only_if_all_else_is_right() {
        let keys = "stdout = 'Yes'\nnear_miss = 0.5";
        assert_eq!(
            verdict(keys, FakeRun::printing("yes ")).credit(),
            points("0.5")
        );
        assert_eq!(verdict(keys, FakeRun::printing("no")).credit(), points("0"));

        let gave_up = FakeRun {
            stdout: "yes".into(),
            ..FakeRun::exiting(2, "")
        };
        let both = verdict(keys, gave_up);
        assert_eq!(
            both.reason,
            OutputMistake::ExitCode { got: 2, wanted: 0 }.into()
        );
        assert_eq!(both.credit(), points("0"));
    }

    #[test]
    fn an_uncaught_error_passes_only_where_its_exit_code_is_asked_for() {
        let mut rust = FakeRunner::new(|_| FakeRun::exiting(101, "panicked at own.c:1:1:\nno\n"));
        std::sync::Arc::make_mut(&mut rust.track).language =
            crate::language::Language::named("rust");

        let statuses = [101, 1].map(|code| {
            let table = format!("kind = 'output'\nprogram = 'main'\nexit_code = {code}");
            crate::check::testing::judge(&table, None, &rust).status()
        });
        assert_eq!(statuses, [Status::Passed, Status::Crashed]);
    }

    #[test]
    fn a_file_must_be_written() {
        let keys = "writes.'a.txt'.text = 'x'";
        let mut run = FakeRun::printing("");
        let not_written = OutputMistake::NotWritten(Target::File("a.txt".into()));
        assert_eq!(verdict(keys, run.clone()).reason, not_written.into());

        run.written.insert("a.txt".into(), "x".into());
        assert!(verdict(keys, run).is_pass());
    }

    #[test]
    fn the_reference_answers_for_each_list_of_arguments() {
        let echo = FakeRunner::new(|asked| FakeRun::printing(asked.input.args.concat()));
        let keys = "each_args = [['a'], ['b']]\nfrom_reference = ['stdout']";
        let verdicts = verdicts(keys, Some(&echo), FakeRun::printing("b")).unwrap();
        let statuses: Vec<Status> = verdicts.iter().map(Verdict::status).collect();
        assert_eq!(statuses, [Status::Wrong, Status::Passed]);
    }

    #[test]
    fn a_failing_reference_is_the_specs_fault_unless_the_machine_failed() {
        let keys = "from_reference = ['stdout']";
        let crashing = FakeRunner::new(|_| FakeRun::exiting(101, "panicked at own.c:1:1:\nno\n"));
        let result = verdicts(keys, Some(&crashing), FakeRun::printing(""));
        assert!(matches!(result, Err(Error::Usage(_))));

        let broken =
            FakeRunner::that_may_not_build(|_| Err(Error::Grader("no disk".into()).into()));
        let result = verdicts(keys, Some(&broken), FakeRun::printing(""));
        assert!(matches!(result, Err(Error::Grader(_))));
    }
}
