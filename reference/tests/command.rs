//! The `tictactoe` command, the verdicts, and the O that cannot lose.

use sha2::{Digest, Sha256};
use std::io::Write;
use std::process::{Command, Stdio};
use tictactoe::complete::CompleteStateGraph;
use tictactoe::course::{NodeId, Player, StateGraph};
use tictactoe::players;
use tictactoe::pruned::PrunedStateGraph;
use tictactoe::tic_tac_toe::{Solver, parse_board};

/// Stdout, or stderr if the command refused.
fn run(args: &[&str], input: &str) -> Result<String, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tictactoe"));
    let mut child = command
        .args(args)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(input.as_bytes())
        .unwrap();
    let output = child.wait_with_output().unwrap();
    match output.status.code() {
        Some(0) => Ok(String::from_utf8(output.stdout).unwrap()),
        Some(2) => Err(String::from_utf8(output.stderr).unwrap()),
        other => panic!("ended with {other:?}"),
    }
}

#[test]
fn game_trees_are_the_assignments_byte_for_byte() {
    assert_eq!(
        run(&["2"], "").unwrap(),
        include_str!("../../specs/game-tree/tree-2x2.txt")
    );
    let large = run(&["3"], "").unwrap();
    assert_eq!(large.len(), 46_787_764);
    assert_eq!(
        format!("{:x}", Sha256::digest(large)),
        "c425dcac4de64e691f1ed32ccd6fa146f816198a0727cca6d9e9da5b553a4f6b"
    );
}

#[test]
fn the_handouts_verdicts_hold() {
    let handout = include_str!("../../specs/game-tree/handout.md");
    let rows: Vec<Vec<&str>> = handout
        .lines()
        .filter(|line| line.starts_with("| `\"{"))
        .map(|line| line.split(['`', '"']).collect())
        .collect();
    assert_eq!(rows.len(), 5);
    for row in rows {
        assert_eq!(run(&["3", row[2]], "").unwrap(), format!("{}\n", row[5]));
    }
}

#[test]
fn exactly_the_reachable_boards_are_accepted_and_their_verdicts_have_the_known_counts() {
    let (mut solver, mut accepted, mut counts) = (Solver::default(), 0, [0; 3]);
    for code in 0..3i32.pow(9) {
        let cells: Vec<String> = (0..9)
            .map(|cell| (code / 3i32.pow(cell) % 3 - 1).to_string())
            .collect();
        let Ok(board) = parse_board(3, &format!("{{{}}}", cells.join(","))) else {
            continue;
        };
        accepted += 1;
        if !board.has_won(1) && !board.has_won(-1) && !board.possible_next_boards(1).is_empty() {
            counts[solver.verdict(&board) as usize] += 1;
        }
    }
    assert_eq!((accepted, counts), (5478, [2836, 632, 1052]));
}

#[test]
fn bad_arguments_get_their_reason() {
    let cases: [(&[&str], &str); 8] = [
        (&["3", "0,0,0"], "in braces"),
        (&["3", "{0,0,2}"], "not 1, -1 or 0"),
        (&["3", "{0,0,0,0}"], "has 9 cells, not 4"),
        (&["2", "{1,1,0,0}"], "X starts"),
        (&["3", "{1,1,1,-1,-1,-1,0,0,0}"], "after a win"),
        (&["4"], "trillion"),
        (&["graph", "5"], "would not fit"),
        (&["play", "2"], "X always wins"),
    ];
    for (args, reason) in cases {
        assert!(run(args, "").unwrap_err().contains(reason), "{args:?}");
    }
}

#[test]
fn graphs_are_counted_and_drawn() {
    assert_eq!(
        run(&["graph", "3", "--pruned"], "").unwrap(),
        "nodes: 2094\nedges: 4085\nX wins: 0\nO wins: 316\ndraws: 16\n"
    );
    let dot = run(&["graph", "2", "--dot"], "").unwrap();
    assert_eq!(
        (dot.matches("label=").count(), dot.matches("->").count()),
        (29, 40)
    );
}

#[test]
fn games_are_seeded_and_survive_bad_moves() {
    let games = run(&["random", "3", "20", "--seed", "7"], "").unwrap();
    assert_eq!(
        games,
        run(&["random", "3", "20", "--seed", "7"], "").unwrap()
    );
    assert_eq!(games.matches('.').count(), 20);
    let moves: String = (0..9)
        .map(|cell| format!("{} {}\n", cell / 3, cell % 3))
        .collect();
    let game = run(&["play", "--seed", "1"], &format!("nonsense\n9 9\n{moves}")).unwrap();
    assert!(
        game.contains("not an empty cell")
            && (game.ends_with("O wins.\n") || game.ends_with("A draw.\n")),
        "{game}"
    );
}

#[test]
fn o_loses_no_game_whatever_x_plays() {
    fn games(graph: &PrunedStateGraph, node: NodeId) -> usize {
        let board = graph.board(node);
        assert!(!board.has_won(Player::X));
        if board.has_won(Player::O) || board.is_full() {
            return 1;
        }
        let free = (0..9).filter(|cell| board.get(cell / 3, cell % 3).is_none());
        let next: Vec<NodeId> = match board.whose_turn() {
            Player::X => free
                .map(|cell| {
                    players::after_move(graph, node, cell / 3, cell % 3)
                        .expect("X keeps every move")
                })
                .collect(),
            Player::O => players::replies(graph, node),
        };
        assert!(!next.is_empty());
        next.into_iter().map(|next| games(graph, next)).sum()
    }
    let graph = PrunedStateGraph::new(3);
    assert!(games(&graph, graph.start().unwrap()) > CompleteStateGraph::new(3).moves(0).len());
}
