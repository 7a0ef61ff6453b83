//! Runs requests through one built program, in as few processes as will do. Whatever ends a process
//! costs only the request that it was at.

use super::workshop::{PROGRAM, Workshop};
use crate::check::run::{Finished, Input, Runner, Subject, own_words};
use crate::language::calls::protocol::{self, MARK, PassedOver, Reply};
use crate::results::{Crash, Judged, Reason, Status, Verdict};
use crate::sandbox::{End, Stream};
use crate::store::{Blob, Files};
use crate::support::text::count;
use crate::support::units::Size;
use bstr::ByteSlice;
use std::cell::RefCell;
use std::collections::HashSet;

/// Unless the spec says otherwise, a process may print this much.
const OUTPUT: Size = Size::mib(16);

/// So many statements that end or hang a process are passed over. Each costs one.
const MAX_SKIPPED: usize = 4;

pub struct Request<'a> {
    /// Once a request of a group has ended a process, the later ones of that group are not made.
    pub group: usize,
    pub line: &'a str,
    pub entries: Vec<&'a str>,
}

#[derive(Clone)]
pub struct Response {
    pub reply: Result<Reply, Ended>,
    pub printed: Vec<u8>,
    pub stderr: String,
    pub passed_over: Vec<PassedOver>,
}

#[derive(Clone, PartialEq)]
pub enum Ended {
    InCall(Box<Verdict>),
    /// In the stub that has this exit code.
    InStub(i32),
    Loading(Box<Verdict>),
}

pub struct Session<'a> {
    pub runner: Box<dyn Runner>,
    pub workshop: Workshop,
    /// It gives the limits, and is told what the runs used.
    subject: &'a Subject<'a>,
    files: &'a Files,
    skipped: RefCell<Vec<PassedOver>>,
}

/// What came of one process.
struct Process {
    /// For the requests from the first on. The last is a failure if the process ended there.
    responses: Vec<Response>,
    leaks: Leaks,
}

enum Leaks {
    None,
    Found(Box<Verdict>),
    /// It ended before the requests that it had answered were checked.
    Unchecked,
}

impl<'a> Session<'a> {
    pub fn new(
        runner: Box<dyn Runner>,
        workshop: Workshop,
        subject: &'a Subject,
        files: &'a Files,
    ) -> Session<'a> {
        Session {
            runner,
            workshop,
            subject,
            files,
            skipped: RefCell::default(),
        }
    }

    /// A response for each request that was made. An error is the grader's fault.
    pub fn run(&self, requests: &[Request]) -> Judged<Vec<Option<Response>>> {
        let mut responses = vec![None; requests.len()];
        let mut ended_groups = HashSet::new();
        let mut batches = vec![Vec::from_iter(0..requests.len())];

        while let Some(mut batch) = batches.pop() {
            batch.retain(|it| !ended_groups.contains(&requests[*it].group));
            if batch.is_empty() {
                continue;
            }
            let mut process =
                self.run_process(&Vec::from_iter(batch.iter().map(|it| &requests[*it])))?;

            // A leak shows only at a clean exit, so the batch is cut until one request is left.
            let cut = match process.leaks {
                Leaks::None => None,
                Leaks::Found(verdict) if batch.len() == 1 => {
                    process.responses[0].reply = Err(Ended::InCall(verdict));
                    None
                }
                Leaks::Found(_) => Some(batch.len() / 2),
                Leaks::Unchecked => Some(process.responses.len() - 1),
            };
            if let Some(cut) = cut {
                let second = batch.split_off(cut);
                batches.extend([second, batch]);
                continue;
            }

            let is_first = process.responses.len() == 1;
            process
                .responses
                .pop_if(|last| !is_first && may_be_anothers_doing(last));
            batches.push(batch.split_off(process.responses.len()));
            for (place, response) in batch.into_iter().zip(process.responses) {
                if response.reply.is_err() {
                    ended_groups.insert(requests[place].group);
                }
                responses[place] = Some(response);
            }
        }
        Ok(responses)
    }

    fn run_process(&self, requests: &[&Request]) -> Judged<Process> {
        let subject = Subject {
            mode: self.subject.mode,
            ..Subject::new(self.runner.as_ref(), PROGRAM, self.subject.limits)
        };
        let finished = self.start(&subject, requests)?;
        self.subject
            .usage
            .set(self.subject.usage.get().max(subject.usage.get()));

        let (answers, stdout) = (
            finished.run.bytes(Stream::Answers)?,
            finished.run.bytes(Stream::Stdout)?,
        );
        let lines = answers
            .split_inclusive(|&byte| byte == b'\n')
            .filter(|it| it.ends_with(b"\n"));
        let mut replies = lines
            .map(Reply::parse)
            .skip_while(|it| *it == Some(Reply::Started));
        let mut printed = stdout.split_str(MARK).skip(1);
        let stderr = finished.run.start(Stream::Stderr, OUTPUT.0)?;
        let stderr = finished.run.without_folder(&stderr);
        let mut on_stderr = stderr.as_bytes().split_str(MARK).skip(1);

        let Some(Some(Reply::Ready(passed_over))) = replies.next() else {
            let verdict = self.ending(&finished, &subject)?;
            drop(finished);
            return self.after_loading_failed(requests, verdict, &stdout);
        };

        let mut responses = Vec::new();
        for _ in requests {
            let reply = match replies.next() {
                Some(Some(reply)) => Ok(reply),
                Some(None) => Err(Ended::InCall(Box::new(Verdict::of(Crash::WroteToAnswers)))),
                None => Err(self.end_in_call(&finished, &subject)?),
            };
            let has_ended = reply.is_err();
            responses.push(Response {
                reply,
                printed: printed.next().unwrap_or_default().to_vec(),
                stderr: own_words(&on_stderr.next().unwrap_or_default().to_str_lossy()).into(),
                passed_over: passed_over.clone(),
            });
            if has_ended {
                break;
            }
        }

        let has_ended = responses.last().is_some_and(|it| it.reply.is_err());
        let leaks = match (finished.leak_checker, has_ended) {
            (Some(_), false) => {
                finished.leaks_were_checked()?;
                let leak = finished.leak(&subject)?;
                leak.map_or(Leaks::None, |it| Leaks::Found(Box::new(it)))
            }
            (Some(_), true) if responses.len() > 1 => Leaks::Unchecked,
            _ => Leaks::None,
        };
        Ok(Process { responses, leaks })
    }

    /// All that a process is told.
    pub fn script_of(&self, requests: &[&Request]) -> Blob {
        let mut entries = Vec::new();
        for entry in requests.iter().flat_map(|it| &it.entries) {
            if !entries.contains(entry) {
                entries.push(*entry);
            }
        }
        let mut lines = protocol::opening(&entries, &self.skipped.borrow());
        lines.extend(requests.iter().map(|it| it.line));
        Blob::new(lines)
    }

    fn start(&self, subject: &Subject, requests: &[&Request]) -> Judged<Finished> {
        tracing::info!("one process makes {}", count(requests.len(), "call"));
        let lines = self.script_of(requests);
        let input = Input {
            requests: Some(&lines),
            files: Some(self.files),
            laps: requests.len() as u32 + 2,
            ..Input::default()
        };
        let mut limits = subject.limits;
        limits.output.get_or_insert(OUTPUT);
        subject.run(&input, limits)
    }

    fn ending(&self, finished: &Finished, subject: &Subject) -> Judged<Box<Verdict>> {
        match finished.survived(subject) {
            Err(fault) if fault.status() == Status::GraderError => Err(fault),
            Err(verdict) => Ok(verdict),
            Ok(code) => Ok(Box::new(Verdict::of(Crash::EndedEarly { code }))),
        }
    }

    fn end_in_call(&self, finished: &Finished, subject: &Subject) -> Judged<Ended> {
        match finished.run.end {
            End::Exited(code) if self.workshop.exiting_with(code).is_some() => {
                Ok(Ended::InStub(code))
            }
            _ => self.ending(finished, subject).map(Ended::InCall),
        }
    }

    /// Passes over the statement at which it ended, if the driver can.
    fn after_loading_failed(
        &self,
        requests: &[&Request],
        mut verdict: Box<Verdict>,
        stdout: &[u8],
    ) -> Judged<Process> {
        if let Some((file, line)) = protocol::last_statement(stdout) {
            let message = match verdict.reason {
                Reason::OverLimit(_) => "it does not end",
                _ => "it ends the program",
            };
            let statement = PassedOver {
                file,
                line,
                message: message.into(),
            };

            let is_new = !self.skipped.borrow().contains(&statement);
            if is_new && self.skipped.borrow().len() < MAX_SKIPPED {
                self.skipped.borrow_mut().push(statement);
                return self.run_process(requests);
            }
            verdict.location = self.workshop.place(&statement.file, statement.line);
        }

        let response = Response {
            reply: Err(Ended::Loading(verdict)),
            printed: Vec::new(),
            stderr: String::new(),
            passed_over: Vec::new(),
        };
        Ok(Process {
            responses: vec![response; requests.len()],
            leaks: Leaks::None,
        })
    }
}

/// An earlier request may have damaged the heap, or used up the memory or the output. Time is each
/// request's own.
fn may_be_anothers_doing(response: &Response) -> bool {
    let Err(Ended::InCall(verdict)) = &response.reply else {
        return false;
    };
    !matches!(verdict.status(), Status::CpuLimit | Status::WallLimit)
}
