//! Games played along a graph: at random, and by a person against an O that cannot lose.

use crate::board::BoardState;
use crate::course::{NodeId, Player, StateGraph};
use std::io::{self, BufRead, Write};

/// A seeded source of choices.
pub struct Dice(oorandom::Rand64);

impl Dice {
    pub fn new(seed: u64) -> Dice {
        Dice(oorandom::Rand64::new(seed.into()))
    }

    /// One of `nodes`, unless there are none.
    pub fn pick(&mut self, nodes: &[NodeId]) -> Option<NodeId> {
        (!nodes.is_empty()).then(|| nodes[self.0.rand_range(0..nodes.len() as u64) as usize])
    }
}

/// A line of marks for each row.
pub fn draw(board: &BoardState) -> String {
    let cell = |row, col| {
        board
            .get(row, col)
            .map_or("-".into(), |player| format!("{player:?}"))
    };
    (0..board.size())
        .map(|row| {
            (0..board.size())
                .map(|col| cell(row, col))
                .collect::<Vec<_>>()
                .join(" ")
                + "\n"
        })
        .collect()
}

/// The player who has a line, X first.
pub fn winner(board: &BoardState) -> Option<Player> {
    [Player::X, Player::O]
        .into_iter()
        .find(|&player| board.has_won(player))
}

/// How a finished game ended, in words.
pub fn outcome(board: &BoardState) -> String {
    winner(board).map_or("A draw.".into(), |player| format!("{player:?} wins."))
}

/// The nodes of one game in which both sides move at random.
pub fn random_game(graph: &impl StateGraph, dice: &mut Dice) -> Vec<NodeId> {
    std::iter::successors(graph.start(), |&node| dice.pick(&graph.successors(node))).collect()
}

/// The moves that O picks from in a pruned graph: those that win at once if there are any, and else all.
pub fn replies(pruned: &impl StateGraph, node: NodeId) -> Vec<NodeId> {
    let all = pruned.successors(node);
    let wins: Vec<NodeId> = all
        .iter()
        .copied()
        .filter(|&next| pruned.board(next).has_won(Player::O))
        .collect();
    if wins.is_empty() { all } else { wins }
}

/// The node after the player to move marks a cell, if that is a move.
pub fn after_move(graph: &impl StateGraph, node: NodeId, row: usize, col: usize) -> Option<NodeId> {
    let board = graph.board(node);
    let is_free = row.max(col) < board.size() && board.get(row, col).is_none();
    graph
        .successors(node)
        .into_iter()
        .find(|&next| is_free && graph.board(next).get(row, col).is_some())
}

/// Plays one game from `node`, reading X's moves from `input`. It ends early if the input does.
pub fn play(
    pruned: &impl StateGraph,
    mut node: NodeId,
    dice: &mut Dice,
    input: impl BufRead,
    out: &mut impl Write,
) -> io::Result<()> {
    let mut lines = input.split(b'\n');
    while !pruned.successors(node).is_empty() {
        let board = pruned.board(node);
        write!(
            out,
            "{}You are X. Your row and column, from 0 to {}: ",
            draw(&board),
            board.size() - 1
        )?;
        out.flush()?;
        let Some(line) = lines.next().transpose()? else {
            return writeln!(out, "\nThe game was left unfinished.");
        };
        let words = String::from_utf8_lossy(&line).replace(',', " ");
        let chosen = match words.split_whitespace().map(str::parse).collect::<Vec<_>>()[..] {
            [Ok(row), Ok(col)] => after_move(pruned, node, row, col),
            _ => None,
        };
        match chosen {
            Some(next) => node = dice.pick(&replies(pruned, next)).unwrap_or(next),
            None => writeln!(
                out,
                "That is not an empty cell. Type two numbers, such as: 0 2"
            )?,
        }
    }
    writeln!(
        out,
        "{}{}",
        draw(&pruned.board(node)),
        outcome(&pruned.board(node))
    )
}
