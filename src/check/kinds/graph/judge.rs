//! Asks a probe for its graph, and for the work and the memory that it took.

use super::case::Graph;
use crate::check::run::{Counts, Dump, Subject, Transcript};
use crate::results::Judged;
use crate::store::Blob;

/// The requests of one run, and the places of those whose answers are read.
#[derive(Default)]
struct Script {
    requests: Vec<String>,
    counters_before_dump: usize,
    dump: usize,
    counters_after_dump: usize,
    counters_at_end: usize,
    /// With a sanitizer, the graph is built a second time. These are the `.live` after each time.
    live: Option<(usize, usize)>,
}

impl Script {
    /// Gives the request's place.
    fn add(&mut self, request: &str) -> usize {
        self.requests.push(request.to_owned());
        self.requests.len() - 1
    }

    fn add_all(&mut self, requests: &[String]) {
        self.requests.extend_from_slice(requests);
    }

    fn add_reset_and_live(&mut self) -> usize {
        self.add("reset");
        self.add(".live")
    }

    /// All that was counted, less the dump's own work.
    fn work(&self, transcript: &Transcript) -> Counts {
        let before_dump = Counts::parse(transcript.answer(self.counters_before_dump));
        let after_dump = Counts::parse(transcript.answer(self.counters_after_dump));
        let at_end = Counts::parse(transcript.answer(self.counters_at_end));
        at_end.since(&after_dump.since(&before_dump))
    }
}

impl Graph {
    pub(super) fn examine(&self, subject: &Subject) -> Judged<()> {
        let reference_rows = self.reference.as_ref().map(Blob::bytes).transpose()?;
        let reference = reference_rows.as_deref().map(Dump::parse);
        let script = self.script(self.most_nodes(reference.as_ref()), subject.is_sanitized());
        let transcript = subject.probe(&script.requests)?;

        // What was answered is judged before a crash that came later.
        if transcript.len() > script.counters_at_end {
            script.work(&transcript).within(&self.counters)?;
        }
        if transcript.len() > script.dump {
            self.inspect(
                &Dump::parse(transcript.rows(script.dump)),
                reference.as_ref(),
            )?;
        }
        subject.got_through(&transcript, &script.requests)?;

        match script.live {
            Some((first, second)) => transcript.no_leak(first, second),
            None => Ok(()),
        }
    }

    /// Where the probe stops its walk. With unique values, a graph shows its first fault well
    /// before it has twice the nodes that it should.
    fn most_nodes(&self, reference: Option<&Dump>) -> usize {
        let [nodes, ..] = self.counts;
        let expected = match reference {
            Some(reference) if self.unique => reference.len(),
            _ => nodes.unwrap_or(Dump::MAX_NODES),
        };
        expected
            .saturating_mul(2)
            .saturating_add(1000)
            .min(Dump::MAX_NODES)
    }

    fn script(&self, most_nodes: usize, is_sanitized: bool) -> Script {
        let (build, dump) = self.steps.split_at(self.steps.len().saturating_sub(1));
        let mut script = Script::default();

        script.add(&format!(".nodes {most_nodes}"));
        script.add_all(build);
        script.counters_before_dump = script.add(".counters");
        script.dump = script.requests.len();
        script.add_all(dump);
        script.counters_after_dump = script.add(".counters");
        script.add_all(&self.then);
        script.counters_at_end = script.add(".counters");

        if is_sanitized {
            let first = script.add_reset_and_live();
            script.add_all(build);
            script.add_all(&self.then);
            script.live = Some((first, script.add_reset_and_live()));
        }
        script
    }
}
