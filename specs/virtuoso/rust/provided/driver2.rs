//! You play X against an O that follows your pruned graph. Usage: ./driver2
#![allow(dead_code)]

mod board;
mod complete;
mod course;
mod driver;
mod pruned;

use course::{Player, StateGraph};

fn main() -> Result<(), &'static str> {
    let graph = pruned::PrunedStateGraph::new(3);
    let mut node = graph.start().ok_or("the graph is empty")?;
    while let Some(random) = driver::pick(&graph.successors(node)) {
        let board = graph.board(node);
        if board.whose_turn() == Player::O {
            node = random;
            continue;
        }
        driver::draw(&board);
        println!("Your move, as row and column from 0 to 2:");
        let line = std::io::stdin()
            .lines()
            .next()
            .and_then(Result::ok)
            .ok_or("the input ended")?;
        let numbers: Vec<usize> = line
            .split_whitespace()
            .filter_map(|word| word.parse().ok())
            .collect();
        let chosen = match numbers[..] {
            [row @ 0..=2, col @ 0..=2] if board.get(row, col).is_none() => graph
                .successors(node)
                .into_iter()
                .find(|&next| graph.board(next).get(row, col).is_some()),
            _ => None,
        };
        match chosen {
            Some(next) => node = next,
            None => println!("The graph has no such move."),
        }
    }
    driver::draw(&graph.board(node));
    println!("{}", driver::outcome(&graph.board(node)));
    Ok(())
}
