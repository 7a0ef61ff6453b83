//! The graphs against counts that were computed apart from this project, and against a naive second implementation.

use std::collections::{BTreeMap, BTreeSet};
use tictactoe::board::BoardState;
use tictactoe::complete::CompleteStateGraph;
use tictactoe::course::{Player, StateGraph};
use tictactoe::pruned::PrunedStateGraph;

/// Nodes, edges, X wins, O wins and draws.
fn census(graph: &impl StateGraph, nodes: usize) -> [usize; 5] {
    let mut counts = [nodes, 0, 0, 0, 0];
    for node in 0..nodes {
        let successors = graph.successors(node).len();
        counts[1] += successors;
        if successors == 0 {
            let board = graph.board(node);
            let winner = [Player::X, Player::O]
                .iter()
                .position(|&player| board.has_won(player));
            counts[2 + winner.unwrap_or(2)] += 1;
        }
    }
    counts
}

#[test]
fn complete_graphs_have_the_known_counts() {
    let known = [
        [29, 40, 12, 0, 0],
        [5478, 16_167, 626, 316, 16],
        [9_722_011, 51_562_424, 401_096, 252_940, 5356],
    ];
    for (size, expected) in (2..).zip(known) {
        let graph = CompleteStateGraph::new(size);
        assert_eq!(census(&graph, graph.node_count()), expected, "size {size}");
    }
}

#[test]
fn pruned_graphs_have_the_known_counts() {
    let known = [
        [0; 5],
        [2094, 4085, 0, 316, 16],
        [7_290_889, 33_537_472, 0, 249_100, 5356],
    ];
    for (size, expected) in (2..).zip(known) {
        let graph = PrunedStateGraph::new(size);
        assert_eq!(census(&graph, graph.node_count()), expected, "size {size}");
    }
    assert_eq!(PrunedStateGraph::new(2).start(), None);
}

#[test]
fn the_3x3_graph_has_the_known_layers_and_games() {
    let graph = CompleteStateGraph::new(3);
    let mut layers = [0; 10];
    let mut paths = vec![0; graph.node_count()];
    let mut games = [0; 3];
    paths[0] = 1;
    for node in 0..graph.node_count() {
        let board = graph.board(node);
        layers[text(&board).0.iter().filter(|&&cell| cell != '-').count()] += 1;
        graph
            .moves(node)
            .for_each(|next| paths[next] += paths[node]);
        if graph.moves(node).len() == 0 {
            games[[Player::X, Player::O]
                .iter()
                .position(|&p| board.has_won(p))
                .unwrap_or(2)] += paths[node];
        }
    }
    assert_eq!(layers, [1, 9, 72, 252, 756, 1260, 1520, 1140, 390, 78]);
    assert_eq!(games, [131_184, 77_904, 46_080]);
}

#[test]
fn sizes_without_a_graph_are_refused_with_the_reason() {
    assert!(
        CompleteStateGraph::try_new(5)
            .err()
            .unwrap()
            .contains("would not fit in memory")
    );
    assert!(
        PrunedStateGraph::try_new(usize::MAX)
            .err()
            .unwrap()
            .contains("would not fit in memory")
    );
    assert!(
        CompleteStateGraph::try_new(1)
            .err()
            .unwrap()
            .contains("at least 2×2")
    );
}

/// The naive implementation's state: the cells and the player to move, as letters.
type State = (Vec<char>, char);
type Edges = BTreeMap<State, BTreeSet<State>>;

fn text(board: &BoardState) -> State {
    let letter = |player| if player == Player::X { 'X' } else { 'O' };
    let size = board.size();
    (
        (0..size * size)
            .map(|i| board.get(i / size, i % size).map_or('-', letter))
            .collect(),
        letter(board.whose_turn()),
    )
}

fn won(cells: &[char], player: char) -> bool {
    let n = cells.len().isqrt();
    let mut lines = vec![(0, n + 1), (n - 1, n - 1)];
    lines.extend((0..n).flat_map(|i| [(i * n, 1), (i, n)]));
    lines
        .iter()
        .any(|&(first, step)| (0..n).all(|i| cells[first + i * step] == player))
}

fn moves((cells, turn): &State) -> Vec<State> {
    if won(cells, 'X') || won(cells, 'O') {
        return Vec::new();
    }
    let play = |cell: usize| {
        let mut cells = cells.clone();
        cells[cell] = *turn;
        (cells, if *turn == 'X' { 'O' } else { 'X' })
    };
    (0..cells.len())
        .filter(|&cell| cells[cell] == '-')
        .map(play)
        .collect()
}

fn safe(state: &State) -> bool {
    let next = moves(state);
    match state.1 {
        _ if next.is_empty() => !won(&state.0, 'X'),
        'X' => next.iter().all(safe),
        _ => next.iter().any(safe),
    }
}

fn naive(size: usize, allowed: fn(&State) -> bool) -> Edges {
    let mut edges = Edges::new();
    let mut todo: Vec<State> = Some((vec!['-'; size * size], 'X'))
        .into_iter()
        .filter(allowed)
        .collect();
    while let Some(state) = todo.pop() {
        edges.entry(state).or_insert_with_key(|state| {
            let next: BTreeSet<State> = moves(state).into_iter().filter(allowed).collect();
            todo.extend(next.iter().cloned());
            next
        });
    }
    edges
}

fn edges(graph: &impl StateGraph, nodes: usize) -> Edges {
    let state = |node| text(&graph.board(node));
    (0..nodes)
        .map(|node| {
            (
                state(node),
                graph.successors(node).into_iter().map(state).collect(),
            )
        })
        .collect()
}

#[test]
fn graphs_equal_those_of_the_naive_implementation() {
    for size in 2..=3 {
        let (complete, pruned) = (CompleteStateGraph::new(size), PrunedStateGraph::new(size));
        assert_eq!(
            edges(&complete, complete.node_count()),
            naive(size, |_| true)
        );
        assert_eq!(edges(&pruned, pruned.node_count()), naive(size, safe));
    }
}

#[test]
fn wins_equal_those_of_the_naive_implementation() {
    for size in 2..=4 {
        for held in 0..1u32 << (size * size) {
            let mut board = BoardState::new(size);
            for cell in 0..size * size {
                board.set(
                    cell / size,
                    cell % size,
                    if held >> cell & 1 == 1 {
                        Player::X
                    } else {
                        Player::O
                    },
                );
            }
            let cells = text(&board).0;
            assert_eq!(
                [board.has_won(Player::X), board.has_won(Player::O)],
                [won(&cells, 'X'), won(&cells, 'O')]
            );
            assert!(board.is_full());
        }
    }
}
