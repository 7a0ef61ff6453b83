//! Step 2: prints the boards that one move leads to.
//! Usage: ./tester2 3 "{0,0,1,0,0,0,0,0,0}" [TURN]
#![allow(dead_code)]

mod gtree;
mod tester;
mod tttboard;

fn main() {
    let (side, cells) = tester::arguments();
    let turn = tester::turn(&cells);
    println!("children of the given board:");
    for child in tttboard::TttBoard::new(side, cells).possible_next_boards(turn) {
        println!("{child}");
    }
}
