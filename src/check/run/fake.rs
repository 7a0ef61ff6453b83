//! A runner whose programs are closures, so that tests need no compiler and no sandbox.

use super::runner::{Finished, Input, Runner};
use crate::build::LeakChecker;
use crate::language::plan::{BuildMode, Program, Starts};
use crate::language::{Language, Track};
use crate::results::{Choice, Judged};
use crate::sandbox::{End, Limits, Remains, Run, Stream, Usage};
use crate::store::{Blob, Digest, Files};
use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// What a fake program is asked to do.
pub struct Asked<'a> {
    pub program: &'a str,
    pub mode: BuildMode,
    pub input: &'a Input<'a>,
}

impl Asked<'_> {
    pub fn stdin(&self) -> String {
        self.input
            .stdin
            .map(|blob| blob.text().unwrap())
            .unwrap_or_default()
    }

    /// Answers each of a probe's requests in turn. At a `None`, the program crashes.
    pub fn probe(&self, mut answer: impl FnMut(&str) -> Option<String>) -> FakeRun {
        let mut run = FakeRun::printing("");
        for request in self.input.requests.unwrap().text().unwrap().lines() {
            let Some(lines) = answer(request) else {
                run.end = End::Signalled(libc::SIGSEGV);
                break;
            };
            // All lines but the last are rows.
            let (rows, last) = lines.rsplit_once('\n').unwrap_or(("", &lines));
            for row in rows.lines() {
                run.answers += &format!("+{row}\n");
            }
            run.answers += &format!("={last}\n");
        }
        run
    }
}

#[derive(Clone)]
pub struct FakeRun {
    pub end: End,
    pub usage: Usage,
    pub stdout: String,
    pub stderr: String,
    pub answers: String,
    pub written: BTreeMap<String, String>,
    pub leak_checker: Option<LeakChecker>,
}

impl FakeRun {
    pub fn ending(end: End, stderr: &str) -> FakeRun {
        FakeRun {
            end,
            usage: Usage::default(),
            stdout: String::new(),
            stderr: stderr.into(),
            answers: String::new(),
            written: BTreeMap::new(),
            leak_checker: None,
        }
    }

    pub fn exiting(code: i32, stderr: &str) -> FakeRun {
        FakeRun::ending(End::Exited(code), stderr)
    }

    pub fn printing(stdout: impl Into<String>) -> FakeRun {
        FakeRun {
            stdout: stdout.into(),
            ..FakeRun::exiting(0, "")
        }
    }

    fn stream(&self, stream: Stream) -> &[u8] {
        match stream {
            Stream::Stdout => self.stdout.as_bytes(),
            Stream::Stderr => self.stderr.as_bytes(),
            Stream::Answers => self.answers.as_bytes(),
            Stream::Tally => &[],
        }
    }
}

impl Remains for FakeRun {
    fn len(&self, stream: Stream) -> u64 {
        self.stream(stream).len() as u64
    }

    fn read(&self, stream: Stream, from: u64) -> Box<dyn Read + '_> {
        Box::new(&self.stream(stream)[from as usize..])
    }

    fn open(&self, name: &str) -> Option<Box<dyn Read + '_>> {
        Some(Box::new(self.written.get(name)?.as_bytes()))
    }

    fn file_names(&self) -> Vec<String> {
        self.written.keys().cloned().collect()
    }

    fn folder(&self) -> &Path {
        Path::new("/work")
    }

    fn keep(&self, contents: &mut dyn Read) -> io::Result<Blob> {
        io::read_to_string(contents).map(Blob::new)
    }
}

type Behaviour = dyn Fn(&Asked) -> Judged<FakeRun> + Send + Sync;

/// By default its track has the program `main`, and its one file is `own.c`.
#[derive(Clone)]
pub struct FakeRunner {
    pub track: Arc<Track>,
    /// They alone make its key.
    pub files: Files,
    behaviour: Arc<Behaviour>,
    runs: Arc<AtomicUsize>,
}

impl FakeRunner {
    pub fn new(program: impl Fn(&Asked) -> FakeRun + Send + Sync + 'static) -> FakeRunner {
        FakeRunner::that_may_not_build(move |asked| Ok(program(asked)))
    }

    pub fn that_may_not_build(
        behaviour: impl Fn(&Asked) -> Judged<FakeRun> + Send + Sync + 'static,
    ) -> FakeRunner {
        let mut track = Track::empty(Language::named("c"));
        track.programs.insert("main".into(), Program::default());
        FakeRunner {
            track: Arc::new(track),
            files: Files::from([("own.c".into(), Blob::new(""))]),
            behaviour: Arc::new(behaviour),
            runs: Arc::default(),
        }
    }

    /// The same, with this text in its file.
    pub fn with_source(mut self, text: &str) -> FakeRunner {
        self.files.insert("own.c".into(), Blob::new(text));
        self
    }

    /// How many runs it and its clones have made.
    pub fn runs(&self) -> usize {
        self.runs.load(Ordering::Relaxed)
    }
}

impl Runner for FakeRunner {
    fn track(&self) -> &Track {
        &self.track
    }

    fn files(&self) -> &Files {
        &self.files
    }

    fn key(&self, program: &str, mode: BuildMode) -> Judged<Digest> {
        Ok(Digest::of(&(&self.files, program, mode)))
    }

    fn has_address_sanitizer(&self, _: &str) -> bool {
        true
    }

    fn run(
        &self,
        program: &str,
        mode: BuildMode,
        input: &Input,
        limits: Limits,
    ) -> Judged<Finished> {
        self.runs.fetch_add(1, Ordering::Relaxed);
        let run = (self.behaviour)(&Asked {
            program,
            mode,
            input,
        })?;
        Ok(Finished {
            command: [&[format!("./{program}")], input.args].concat(),
            leak_checker: run.leak_checker,
            tally: None,
            is_on_terminal: false,
            limits,
            run: Run::new(run.end, run.usage, run),
        })
    }

    fn choices(&self, _: &str, _: BuildMode) -> Judged<Vec<Choice>> {
        Ok(Vec::new())
    }

    fn recipe(&self, _: &str, _: BuildMode) -> Judged<Arc<crate::language::plan::Recipe>> {
        unreachable!("a fake builds nothing")
    }

    fn starts(&self, _: &str) -> Option<Starts> {
        None
    }

    fn starting_at(&self, _: &str, _: &str) -> Box<dyn Runner> {
        Box::new(self.clone())
    }

    fn derive(&self, track: Arc<Track>, files: Files) -> Box<dyn Runner> {
        Box::new(FakeRunner {
            track,
            files,
            ..self.clone()
        })
    }
}
