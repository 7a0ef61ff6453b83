//! Talks to a probe: a request per line on descriptor 3, an answer per line on descriptor 4.

use super::printed::Printed;
use super::runner::{Finished, Input};
use super::subject::Subject;
use super::transcript::Transcript;
use crate::results::{Crash, Judged, Verdict};
use crate::sandbox::{END_OF_INPUT, Stream, Wiring};
use crate::store::Blob;

/// How many calls are shown before the one at which a probe ended.
const CALLS_SHOWN: usize = 8;

impl Subject<'_> {
    pub fn probe(&self, requests: &[String]) -> Judged<Transcript> {
        let finished = self.send(requests, Wiring::Files)?;
        self.printed.replace(finished.printed()?);
        // The work is that of the whole run, so no one request is to blame.
        finished.kept_to_its_work(self)?;

        let mut transcript = Transcript::parse(finished.run.bytes(Stream::Answers)?);
        transcript.fit_to(requests.len());
        transcript.leak_site = finished.leak(self)?.and_then(|leak| leak.location);
        transcript.failure = match finished.survived(self) {
            Err(verdict) => Some(verdict),
            Ok(_) if transcript.len() == requests.len() => None,
            Ok(code) => transcript.failure.or_else(|| Some(ended_early(code))),
        };
        Ok(transcript)
    }

    fn send(&self, requests: &[String], wiring: Wiring) -> Judged<Finished> {
        let input = Input {
            requests: Some(&script_of(requests)),
            wiring,
            ..Input::default()
        };
        self.run(&input, self.limits)
    }

    /// What just these requests print. For a run that crashes, that takes a terminal: in a file,
    /// the last lines would be lost in a buffer.
    pub fn printed_by(&self, requests: &[String], crashes: bool) -> Printed {
        let typed = [END_OF_INPUT.to_owned()];
        let wiring = match crashes {
            true => Wiring::Terminal(&typed),
            false => Wiring::Files,
        };
        let finished = self.send(requests, wiring).ok();
        finished
            .and_then(|it| it.printed().ok())
            .unwrap_or_default()
    }

    /// The one verdict of a check of a probe. A failure shows what the last run printed.
    pub fn conclude(&self, judged: Judged<()>) -> Vec<Verdict> {
        vec![match judged {
            Ok(()) => Verdict::passed(),
            Err(failure) => self.printed.take().add_to(*failure),
        }]
    }

    /// Fails unless the probe answered all the requests and ended cleanly. The failure names the
    /// request that it was at.
    pub fn got_through(&self, transcript: &Transcript, requests: &[String]) -> Judged<()> {
        let Some(failure) = transcript.failure.clone() else {
            return Ok(());
        };
        let Some(unanswered) = requests.get(transcript.len()) else {
            return failure.text("It happened as the program ended.").fail();
        };

        let mut calls = Vec::new();
        for request in requests[..transcript.len()].iter().rev() {
            if request == "reset" || calls.len() == CALLS_SHOWN {
                break;
            }
            // A request with a dot is answered by the probe's helper, not by the student's code.
            if !request.starts_with('.') {
                calls.insert(0, self.call(request));
            }
        }
        calls.push(format!("{}    ← here", self.call(unanswered)));
        failure.lines("", calls).fail()
    }
}

pub fn script_of(requests: &[String]) -> Blob {
    let lines = requests.iter().flat_map(|request| [request, "\n"]);
    Blob::new(String::from_iter(lines))
}

fn ended_early(code: i32) -> Box<Verdict> {
    let verdict = Verdict::of(Crash::EndedEarly { code });
    Box::new(verdict.text("A function under test must return, and not call exit."))
}
