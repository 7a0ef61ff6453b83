//! The `checker` check: the instructor's own program judges an answer that is not unique.

use crate::build::{self, Builder, Workshop};
use crate::check::launch::{Launch, keys_with_launch};
use crate::check::run::{Finished, Input};
use crate::check::{Kind, Resolver, Subject};
use crate::language::Track;
use crate::language::plan::Program;
use crate::results::{Judged, Points, Status, Verdict};
use crate::sandbox::{Limits, Stream};
use crate::spec::At;
use crate::store::{Blob, Digest, Files};
use crate::support::error::{Error, Result};
use crate::support::files::stays_inside;
use crate::support::text;
use crate::support::units::Time;
use serde::{Deserialize, Serialize};

keys_with_launch! {
    /// The checker's source file. It is run as `checker input output answer`, and prints pass, fail or a share.
    checker: At<String>,
    /// What the checker finds in the file `answer`.
    answer: Option<At<String>>,
    /// A file that holds the answer.
    answer_file: Option<At<String>>,
    /// Files that the program writes. The checker finds them in its folder.
    #[serde(default)]
    reads: Vec<At<String>>,
}

/// The files that a checker is given, in the order of its arguments.
const FILES: [&str; 3] = ["input", "output", "answer"];
const PROGRAM: &str = "checker";
const LIMITS: Limits = Limits {
    cpu: Time::secs(30),
    wall: Time::secs(61),
    ..Limits::RUN
};

#[derive(Clone, Serialize, Deserialize)]
pub struct Checker {
    launch: Launch,
    answer: Option<Blob>,
    reads: Vec<String>,
    /// The checker, as a language whose only file is the course's.
    checker: Track,
}

impl Kind for Checker {
    type Keys = Keys;

    fn resolve(keys: &Keys, resolver: &Resolver) -> Result<Vec<(Option<String>, Checker)>> {
        let name = keys
            .checker
            .rsplit('/')
            .next()
            .unwrap_or_default()
            .to_owned();
        let Some(toolchain) = crate::language::BuiltIn::of_file(&name) else {
            return Err(resolver.error_at(
                keys.checker.span(),
                "no toolchain builds this file",
                "name a .c, .cpp, .rs, .py or .java file",
            ));
        };
        if let Some(bad) = keys
            .reads
            .iter()
            .find(|file| !stays_inside(file) || FILES.contains(&file.as_str()) || ***file == name)
        {
            return Err(resolver.error_at(
                bad.span(),
                "this name cannot be used",
                "use a plain relative name that the checker's own files do not have",
            ));
        }
        let checker = Track {
            language: crate::language::Language::BuiltIn(toolchain),
            provided: [(name.clone(), resolver.file(&keys.checker)?)].into(),
            programs: [(
                PROGRAM.into(),
                Program {
                    sources: vec![name],
                    ..Program::default()
                },
            )]
            .into(),
            ..Track::empty(crate::language::Language::named(""))
        };
        let answer =
            keys.launch()
                .inline_or_file(resolver, "answer", &keys.answer, &keys.answer_file)?;
        let reads = crate::spec::plain(&keys.reads);
        let case = |launch, own: Option<Blob>| Checker {
            launch,
            answer: own.or(answer.clone()),
            reads: reads.clone(),
            checker: checker.clone(),
        };
        Ok(keys
            .launch()
            .variants(resolver)?
            .into_iter()
            .map(|variant| (variant.name, case(variant.launch, variant.answer)))
            .collect())
    }

    fn own_tools(&self, workshop: &Workshop) -> Judged<Option<Digest>> {
        Builder::new(workshop, &self.checker, Files::new())
            .key(PROGRAM, false)
            .map(Some)
    }

    fn judge(&self, subject: &Subject) -> Judged<()> {
        let finished = self.launch.run(
            subject,
            self.answer
                .as_ref()
                .map_or(0, |answer| answer.len)
                .max(8 << 20),
        )?;
        self.examine(subject, &finished)
            .or_else(|verdict| self.launch.explain(&finished, *verdict)?.fail())
    }
}

impl Checker {
    fn examine(&self, subject: &Subject, finished: &Finished) -> Judged<()> {
        let code = finished.survived(subject)?;
        finished.leak(subject)?.map_or(Ok(()), Verdict::fail)?;
        if code != 0 {
            return Verdict::wrong(format!("the exit code is {code}, and should be 0"))
                .cause("the exit code is wrong")
                .fail();
        }
        let mut files = self.launch.files.clone();
        for name in &self.reads {
            let written = finished.run.file(name)?.ok_or_else(|| {
                Verdict::wrong(format!("the program did not write {}", text::escape(name)))
            })?;
            files.insert(name.clone(), written);
        }
        let contents = [
            self.launch.stdin.clone(),
            Some(finished.run.output(Stream::Stdout)?),
            self.answer.clone(),
        ];
        files.extend(
            FILES
                .iter()
                .zip(contents)
                .map(|(name, blob)| (name.to_string(), blob.unwrap_or_else(|| Blob::new("")))),
        );
        let said = self
            .ask(subject.builder.workshop, &files)
            .map_err(|fault| {
                let summary = format!("the course's checker failed: {}", fault.summary);
                Verdict {
                    status: Status::GraderError,
                    summary,
                    cause: None,
                    ..*fault
                }
            })?;
        let (first, rest) = said.split_once('\n').unwrap_or((&said, ""));
        let share = match first.trim() {
            "pass" => Some(Points::ONE),
            "fail" => Some(Points::ZERO),
            number => number
                .parse::<f64>()
                .ok()
                .filter(|share| (0.0..=1.0).contains(share))
                .and_then(|share| format!("{share:.12}")[..8].parse().ok()),
        };
        let unclear = || {
            format!(
                "the course's checker began with `{}`, and not with pass, fail or a share from 0 to 1",
                text::clip(first, 40)
            )
        };
        let share = share.ok_or_else(|| Error::Grader(unclear()))?;
        if share == Points::ONE {
            return finished.leaks_were_checked();
        }
        let mut message = text::head(rest.trim().as_bytes(), 10, 200).into_iter();
        let verdict = Verdict::wrong(
            message
                .next()
                .unwrap_or("the checker rejects the output".into()),
        )
        .lines("", message.collect());
        Verdict {
            partial: Some(share).filter(|share| *share > Points::ZERO),
            ..verdict
        }
        .fail()
    }

    fn ask(&self, workshop: &Workshop, files: &Files) -> Judged<String> {
        let builder = Builder::new(workshop, &self.checker, Files::new());
        let checker = Subject::new(&builder, None, PROGRAM, false, LIMITS);
        let finished = checker.run(
            &Input {
                args: &FILES.map(String::from),
                files: Some(files),
                ..Input::default()
            },
            Limits {
                output: Some(crate::support::units::Size::mib(1)),
                ..LIMITS
            },
        )?;
        match finished.survived(&checker)? {
            0 => Ok(finished.run.output(Stream::Stdout)?.text()?),
            code => Verdict::wrong(format!("it exited with code {code}")).fail(),
        }
    }
}
