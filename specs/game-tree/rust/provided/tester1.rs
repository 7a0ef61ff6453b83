//! Step 1: tries `==`, then puts a board in a tree, gives it one child, and prints the tree.
//! Usage: ./tester1 2 "{0,0,1,-1}"
#![allow(dead_code)]

mod gtree;
mod tester;
mod tttboard;

use gtree::Tree;
use tttboard::TttBoard;

/// These cells with each one set to each mark, and with each pair exchanged. Some are unchanged.
fn variants(cells: &[i32]) -> Vec<Vec<i32>> {
    let mut all = Vec::new();
    for i in 0..cells.len() {
        for mark in -1..=1 {
            let mut changed = cells.to_vec();
            changed[i] = mark;
            all.push(changed);
        }
        for j in 0..i {
            let mut exchanged = cells.to_vec();
            exchanged.swap(i, j);
            all.push(exchanged);
        }
    }
    all
}

fn written(cells: &[i32]) -> String {
    let marks: Vec<String> = cells.iter().map(i32::to_string).collect();
    format!("{{{}}}", marks.join(","))
}

/// Whether `==` is right about the boards with these cells. If it is not, a line says so.
fn compares_rightly(side: usize, left: &[i32], right: &[i32]) -> bool {
    let answer = TttBoard::new(side, left.to_vec()) == TttBoard::new(side, right.to_vec());
    if answer == (left == right) {
        return true;
    }

    let (left, right) = (written(left), written(right));
    println!("== is {answer} for {left} and {right}");
    false
}

fn main() -> std::io::Result<()> {
    let (side, cells) = tester::arguments();
    for other in variants(&cells) {
        if !compares_rightly(side, &cells, &other) || !compares_rightly(side, &other, &cells) {
            break;
        }
    }

    let mut changed = cells.clone();
    changed[0] = if changed[0] == 0 { 1 } else { -changed[0] };
    let mut tree = Tree::new(TttBoard::new(side, cells));
    tree.children.push(Tree::new(TttBoard::new(side, changed)));

    println!("preorder:");
    tree.write_preorder(&mut std::io::stdout())?;
    println!("\npostorder:");
    tree.write_postorder(&mut std::io::stdout())?;
    println!("\nsize:{}", tree.size());
    Ok(())
}
