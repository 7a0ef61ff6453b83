//! Plays random games along your complete graph. Usage: ./driver1 [SIZE [GAMES]]
#![allow(dead_code)]

mod board;
mod complete;
mod course;
mod driver;

use course::StateGraph;

fn main() -> Result<(), &'static str> {
    let number = |position, default| {
        std::env::args()
            .nth(position)
            .map_or(Ok(default), |text| text.parse::<usize>())
    };
    let (Ok(size @ 2..=3), Ok(games)) = (number(1, 3), number(2, 1)) else {
        return Err("usage: driver1 [SIZE [GAMES]], where SIZE is 2 or 3");
    };
    let graph = complete::CompleteStateGraph::new(size);
    for game in 1..=games {
        println!("Game {game}\n");
        let mut node = graph.start().ok_or("the graph is empty")?;
        while let Some(next) = driver::pick(&graph.successors(node)) {
            node = next;
            driver::draw(&graph.board(node));
        }
        println!("{}", driver::outcome(&graph.board(node)));
    }
    Ok(())
}
