//! The `graph` check: is the graph that a probe reports the right one, whatever the order of successors?

mod dump;
mod pruning;
mod rules;

pub use dump::Dump;

use crate::check::run::{Bounds, Counts};
use crate::check::{Kind, Resolver, Subject};
use crate::results::Judged;
use crate::spec::{At, Grid, Wording};
use crate::store::Blob;
use crate::support::error::Result;
use pruning::Pruning;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The most nodes that a probe is asked for.
const MAX_NODES: usize = 2_100_000;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Keys {
    /// Requests, of which the last dumps the graph.
    steps: At<Vec<String>>,
    /// Requests that follow, such as one that destroys it.
    #[serde(default)]
    then: Vec<String>,
    /// The number of nodes.
    nodes: Option<usize>,
    /// The number of edges.
    edges: Option<usize>,
    /// The number of nodes with no successor.
    ends: Option<usize>,
    /// No two nodes hold the same value.
    #[serde(default)]
    unique: bool,
    /// No path comes back to where it was.
    #[serde(default)]
    acyclic: bool,
    /// Each node has the successors that the reference's node of that value has.
    #[serde(default)]
    same_as_reference: bool,
    /// The graph is a game's graph, pruned to a strategy.
    pruned: Option<Pruning>,
    /// The most that each counter may reach. The dump's own work is not counted.
    #[serde(default)]
    counters: Bounds,
    /// The [grid] table by which values are drawn.
    show: Option<At<String>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Graph {
    steps: Vec<String>,
    then: Vec<String>,
    /// Of nodes, edges and ends.
    counts: [Option<usize>; 3],
    unique: bool,
    acyclic: bool,
    /// The reference's dump: of this graph, or with `pruned` of the whole game.
    reference: Option<Blob>,
    pruned: Option<Pruning>,
    counters: Bounds,
    grid: Option<Grid>,
    wording: Wording,
}

impl Kind for Graph {
    type Keys = Keys;

    fn resolve(keys: &Keys, resolver: &Resolver) -> Result<Vec<(Option<String>, Graph)>> {
        let counts = [keys.nodes, keys.edges, keys.ends];
        if keys.steps.is_empty() {
            return Err(resolver.error_at(
                keys.steps.span(),
                "`steps` is empty",
                "end it with the request that dumps the graph",
            ));
        } else if keys.same_as_reference && keys.pruned.is_some() {
            return Err(resolver.error(
                "`same_as_reference` and `pruned` exclude each other",
                "`keep_safe = true` makes a pruned graph exact",
            ));
        } else if !keys.same_as_reference
            && keys.pruned.is_none()
            && counts.iter().all(Option::is_none)
        {
            return Err(resolver.error(
                "an empty graph would pass this check",
                "add `same_as_reference`, `pruned` or a count",
            ));
        }
        let program = keys
            .pruned
            .as_ref()
            .map(|pruned| pruned.of.as_str())
            .or(keys.same_as_reference.then(|| resolver.program()));
        let reference = program
            .map(|program| reference_dump(keys, program, resolver))
            .transpose()?;
        let graph = Graph {
            steps: keys.steps.to_vec(),
            then: keys.then.clone(),
            counts,
            unique: keys.unique,
            acyclic: keys.acyclic,
            reference,
            pruned: keys.pruned.clone(),
            counters: keys.counters.clone(),
            grid: resolver.grid(keys.show.as_ref())?,
            wording: resolver.spec.wording.clone(),
        };
        Ok(vec![(None, graph)])
    }

    fn judge(&self, subject: &Subject) -> Judged<()> {
        let reference = self.reference.as_ref().map(Blob::bytes).transpose()?;
        let reference = reference.as_deref().map(Dump::parse);
        // With unique values, a graph shows its first fault well before it has twice the nodes that it should.
        let expected = reference
            .as_ref()
            .map(Dump::len)
            .filter(|_| self.unique)
            .or(self.counts[0]);
        let most = expected.map_or(MAX_NODES, |nodes| {
            nodes.saturating_mul(2).saturating_add(1000).min(MAX_NODES)
        });
        let (dump, build) = self
            .steps
            .split_last()
            .map_or((&[][..], &[][..]), |(last, rest)| {
                (std::slice::from_ref(last), rest)
            });
        let own = |request: &str| vec![request.to_owned()];
        let count = own(".counters");
        let mut requests = [
            &own(&format!(".nodes {most}")),
            build,
            &count,
            dump,
            &count,
            &self.then,
            &count,
        ]
        .concat();
        let (at_dump, at_end) = (build.len() + 2, requests.len() - 1);
        if subject.sanitize {
            let settle = [own("reset"), own(".live")].concat();
            requests.extend([&settle, build, &self.then, &settle].concat());
        }
        let transcript = subject.probe(&requests)?;
        let counts = |index| Counts::parse(transcript.answer(index));
        if transcript.len() > at_end {
            counts(at_end)
                .since(&counts(at_dump + 1).since(&counts(at_dump - 1)))
                .within(&self.counters)?;
        }
        if transcript.len() > at_dump {
            self.inspect(&Dump::parse(transcript.rows(at_dump)), reference.as_ref())?;
        }
        transcript.finished(subject, &requests)?;
        if subject.sanitize {
            transcript.no_leak(at_end + 2, requests.len() - 1)
        } else {
            Ok(())
        }
    }
}

/// The reference's graph, which must itself bear out what the check says of it.
fn reference_dump(keys: &Keys, program: &str, resolver: &Resolver) -> Result<Blob> {
    let requests = [&[format!(".nodes {MAX_NODES}")], &keys.steps[..]].concat();
    let transcript = resolver.reference_answers(program, &requests)?;
    let rows = transcript.rows(keys.steps.len());
    let dump = Dump::parse(rows);
    let problem = if !dump.is_whole() {
        Some("has a null successor, or more than 2,100,000 nodes".into())
    } else if !dump.is_unique() {
        Some("holds a value twice, so nodes cannot be matched by value".into())
    } else if let Some(pruned) = &keys.pruned {
        pruned.problem_with(&dump)
    } else {
        let mut counts = [keys.nodes, keys.edges, keys.ends]
            .into_iter()
            .zip(dump.counts())
            .zip(rules::COUNTED);
        counts
            .find(|((said, real), _)| said.is_some_and(|said| said != *real))
            .map(|((_, real), what)| format!("has {}", crate::support::text::count(real, what)))
    };
    match problem {
        Some(problem) => Err(resolver.error(
            format!("the reference's graph {problem}"),
            "mend the check or the reference",
        )),
        None => Ok(Blob::new(rows)),
    }
}

#[cfg(any(test, fuzzing))]
impl Graph {
    pub fn for_fuzzing() -> [Graph; 2] {
        let pruning = Pruning {
            of: String::new(),
            forbidden: "f".into(),
            opponent: "t".into(),
            keep_safe: true,
        };
        let grid = serde_json::from_str(r#"{"rows": "/", "caption": "c"}"#).ok();
        let (steps, then, counters, wording) = Default::default();
        let plain = Graph {
            steps,
            then,
            counts: [Some(3); 3],
            unique: true,
            acyclic: true,
            reference: None,
            pruned: None,
            counters,
            grid,
            wording,
        };
        [
            Graph {
                pruned: Some(pruning),
                unique: false,
                ..plain.clone()
            },
            plain,
        ]
    }
}
