//! The keys of a `graph` check, and the case that they come to.

use super::case::Graph;
use super::pruning::Pruning;
use crate::check::kind::{Kind, Resolved};
use crate::check::resolver::Resolver;
use crate::check::run::{Bounds, Dump, Failed, Replay, Subject};
use crate::results::{Judged, Status, Verdict};
use crate::spec::At;
use crate::store::Blob;
use crate::support::error::Result;
use crate::support::text;
use schemars::JsonSchema;
use serde::Deserialize;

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

impl Kind for Graph {
    type Keys = Keys;

    fn resolve(keys: &Keys, resolver: &Resolver) -> Result<Vec<Resolved<Graph>>> {
        keys.check(resolver)?;
        let mut case = Graph {
            steps: keys.steps.to_vec(),
            then: keys.then.clone(),
            counts: [keys.nodes, keys.edges, keys.ends],
            unique: keys.unique,
            acyclic: keys.acyclic,
            reference: None,
            pruned: keys.pruned.clone(),
            counters: keys.counters.clone(),
            grid: resolver.grid(keys.show.as_ref())?,
            wording: resolver.spec.wording.clone(),
        };

        if let Some(pruning) = &keys.pruned {
            case.reference = Some(reference_dump(&case, &pruning.of, resolver)?);
        } else if keys.same_as_reference {
            case.reference = Some(reference_dump(&case, resolver.program(), resolver)?);
        }
        Ok(vec![Resolved::single(None, case)])
    }

    fn replay(&self, subject: &Subject, failed: &Failed) -> Judged<Option<Replay>> {
        let mut requests = self.steps.clone();
        let has_value = self.then.is_empty() || failed.verdict.status() == Status::Wrong;
        if !has_value {
            requests.extend_from_slice(&self.then);
        }

        // The graph is built in the first step, so a debugger is not to wait for the last.
        let mut as_code = subject.replay_as_code(&requests, has_value, failed);
        if let Some((_, line)) = as_code.as_mut().and_then(|it| it.code.as_mut()) {
            *line = None;
        }
        requests.push("reset".into());
        Ok(Some(
            as_code.unwrap_or_else(|| subject.replay_by_probe(&requests)),
        ))
    }

    fn judge(&self, subject: &Subject) -> Judged<Vec<Verdict>> {
        Ok(subject.conclude(self.examine(subject)))
    }
}

impl Keys {
    fn check(&self, resolver: &Resolver) -> Result<()> {
        if self.steps.is_empty() {
            let help = "end it with the request that dumps the graph";
            return Err(resolver.error_at(self.steps.span(), "`steps` is empty", help));
        }
        if self.same_as_reference && self.pruned.is_some() {
            let problem = "`same_as_reference` and `pruned` exclude each other";
            return Err(resolver.error(problem, "`keep_safe = true` makes a pruned graph exact"));
        }

        let has_a_count = self.nodes.is_some() || self.edges.is_some() || self.ends.is_some();
        if !self.same_as_reference && self.pruned.is_none() && !has_a_count {
            let help = "add `same_as_reference`, `pruned` or a count";
            return Err(resolver.error("an empty graph would pass this check", help));
        }
        Ok(())
    }
}

/// The reference's graph, which must itself bear out what the check says of it.
fn reference_dump(case: &Graph, program: &str, resolver: &Resolver) -> Result<Blob> {
    let mut requests = vec![format!(".nodes {}", Dump::MAX_NODES)];
    requests.extend_from_slice(&case.steps);
    let transcript = resolver.reference_answers(program, &requests)?;

    let rows = transcript.rows(requests.len() - 1);
    if let Some(problem) = problem_with_reference(case, &Dump::parse(rows)) {
        let problem = format!("the reference's graph {problem}");
        return Err(resolver.error(problem, "mend the check or the reference"));
    }
    Ok(Blob::new(rows))
}

fn problem_with_reference(case: &Graph, dump: &Dump) -> Option<String> {
    if !dump.is_whole() {
        return Some("has a null successor, or more than 2,100,000 nodes".into());
    }
    if !dump.is_unique() {
        return Some("holds a value twice, so nodes cannot be matched by value".into());
    }
    if let Some(pruning) = &case.pruned {
        return pruning.problem_with(dump);
    }
    let miscount = case.first_miscount(dump)?;
    Some(format!(
        "has {}",
        text::count(miscount.got, miscount.what.noun())
    ))
}

#[cfg(test)]
mod tests {
    use crate::check::fake::FakeRunner;
    use crate::check::testing::judge;
    use crate::results::{GraphFault, Mistake, Reason};

    const SAME: &str = "same_as_reference = true\nunique = true";
    const PRUNED: &str = "pruned = { of = 'main', forbidden = 'lost', opponent = 'theirs' }";

    /// From a, the move to b lets the opponent reach e. The moves to c and to d are safe.
    const GAME: &str = "a:1 2 3|b:4 5:theirs|c:5 6:theirs|d|e::lost|f|g";

    /// A probe whose rows are written with `:` for a tab and `|` for a line end.
    fn dumping(rows: &str) -> FakeRunner {
        let dump = rows.replace(':', "\t").replace('|', "\n") + "\n";
        FakeRunner::new(move |asked| {
            asked.probe(|request| {
                Some(if request == "dump" {
                    dump.clone()
                } else {
                    String::new()
                })
            })
        })
    }

    fn fault(keys: &str, reference: &str, rows: &str) -> Option<GraphFault> {
        let table = format!("kind = 'graph'\nprogram = 'main'\nsteps = ['dump']\n{keys}");
        match judge(&table, Some(&dumping(reference)), &dumping(rows)).reason {
            Reason::Passed => None,
            Reason::Wrong(Mistake::Graph { fault, .. }) => Some(fault),
            other => panic!("{other}"),
        }
    }

    #[test]
    fn each_way_to_differ_from_the_reference_is_named() {
        for (rows, expected) in [
            ("a:1 2|c:3|b:3|d", None),
            ("", Some(GraphFault::Empty)),
            ("d", Some(GraphFault::WrongStart)),
            ("a", Some(GraphFault::EarlyEnd)),
            ("a:1|b:2|d", Some(GraphFault::MissingSuccessor)),
            ("a:1 2 3|b:3|c:3|d", Some(GraphFault::ExtraSuccessor)),
            ("a:1 2 2|b:3|c:3|d", Some(GraphFault::RepeatedSuccessor)),
            ("a:1 2|b:3|c:3|d:0", Some(GraphFault::PastEnd)),
            ("a:1 2|b:3|c:4|d|d", Some(GraphFault::Duplicate)),
            ("a:1 null|b", Some(GraphFault::NullSuccessor)),
            ("a:1 9|b", Some(GraphFault::TooLarge)),
        ] {
            assert_eq!(fault(SAME, "a:1 2|b:3|c:3|d", rows), expected, "{rows}");
        }
    }

    #[test]
    fn a_strategy_keeps_a_safe_move_and_all_of_the_opponents() {
        for (rows, expected) in [
            ("a:1|d", None),
            ("a:1|c:2 3|f|g", None),
            ("a:1|c:2|f", Some(GraphFault::MissingOpponentMove)),
            ("a:1|b:2|f", Some(GraphFault::UnsafeMove)),
        ] {
            assert_eq!(fault(PRUNED, GAME, rows), expected, "{rows}");
        }

        let exact = PRUNED.replace(" }", ", keep_safe = true }");
        assert_eq!(
            fault(&exact, GAME, "a:1|d"),
            Some(GraphFault::MissingSafeMove)
        );
    }

    #[test]
    fn a_cycle_is_found_with_no_reference() {
        assert_eq!(
            fault("nodes = 2\nacyclic = true", "", "a:1|b:0"),
            Some(GraphFault::Cycle)
        );
    }
}
