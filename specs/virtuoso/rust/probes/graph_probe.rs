//! What the probes of both graphs share.

use crate::board_text::text;
use crate::course::{NodeId, Player, StateGraph};
use fairmark::Slots;
use std::collections::BTreeSet;

/// Each board that can be reached, with the boards that follow it.
fn shape(graph: &impl StateGraph) -> BTreeSet<(String, BTreeSet<String>)> {
    let mut pending = Vec::from_iter(graph.start());
    let mut seen = BTreeSet::from_iter(graph.start());
    let mut shape = BTreeSet::new();
    while let Some(node) = pending.pop().filter(|_| seen.len() < 1_000_000) {
        let successors = graph.successors(node);
        shape.insert((
            text(&graph.board(node)),
            successors
                .iter()
                .map(|&next| text(&graph.board(next)))
                .collect(),
        ));
        pending.extend(successors.into_iter().filter(|&next| seen.insert(next)));
    }
    shape
}

fn describe(graph: &impl StateGraph, node: NodeId) -> (String, Vec<&'static str>, Vec<NodeId>) {
    let board = graph.board(node);
    let tags = [
        ("x-has-won", board.has_won(Player::X)),
        ("x-to-move", board.whose_turn() == Player::X),
    ];
    (
        text(&board),
        tags.into_iter()
            .filter(|(_, holds)| *holds)
            .map(|(tag, _)| tag)
            .collect(),
        graph.successors(node),
    )
}

pub fn serve<G: StateGraph>() {
    let mut graphs = Slots::<G>::default();
    fairmark::serve(|operation, r| match operation {
        "build" => graphs.put(r.word(1), G::new(r.parse(2))),
        "dump" => r.dump(graphs.get(r.word(1)).start(), |&node| {
            describe(graphs.get(r.word(1)), node)
        }),
        "same" => r.say(shape(graphs.get(r.word(1))) == shape(graphs.get(r.word(2)))),
        // A node's id means nothing outside its graph, and sharing what never changes is sound in Rust.
        "share" => r.say(false),
        "start" => {
            let graph = graphs.get(r.word(1));
            r.say(
                graph
                    .start()
                    .map_or("null".into(), |node| text(&graph.board(node))),
            );
        }
        "moves" => {
            let graph = graphs.get(r.word(1));
            r.say(graph.start().map_or(0, |node| graph.successors(node).len()));
        }
        "clone" => graphs.put(r.word(1), graphs.get(r.word(2)).clone()),
        "assign" => {
            let source = graphs.get(r.word(2)).clone();
            graphs.get_mut(r.word(1)).clone_from(&source);
            r.say("itself");
        }
        "drop" => drop(graphs.take(r.word(1))),
        "reset" => graphs.clear(),
        _ => fairmark::refuse("unknown operation"),
    });
}
