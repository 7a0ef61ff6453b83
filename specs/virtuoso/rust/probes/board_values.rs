//! The boards of an `order` check.

use crate::board::BoardState;
use crate::course::Player;
use std::ops::Range;

/// How the first of each two equal boards is made. The second is always built cell by cell.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Built,
    Copied,
    Assigned,
}

pub fn player(mark: &str) -> Player {
    if mark == "X" { Player::X } else { Player::O }
}

pub fn make(text: &str, origin: Origin, is_second: bool) -> BoardState {
    if is_second || origin == Origin::Built {
        built(text, is_second)
    } else {
        derived(text, origin)
    }
}

fn size_of(text: &str) -> usize {
    text.find('/').unwrap()
}

/// Marks some cells, counted row by row. With `backwards` it takes another road, since equal
/// boards need not have equal histories.
fn mark(board: &mut BoardState, text: &str, cells: Range<usize>, backwards: bool) {
    let size = size_of(text);
    let last = cells.start + cells.end - 1;
    for i in cells {
        let cell = if backwards { last - i } else { i };
        let (row, col) = (cell / size, cell % size);
        let mark = &text[row * (size + 1) + col..][..1];
        if mark != "-" && backwards {
            board.set(row, col, player(mark).other());
        }
        if mark != "-" {
            board.set(row, col, player(mark));
        }
    }
}

fn give_turn(board: &mut BoardState, text: &str) {
    if text.ends_with('o') {
        board.toggle_turn();
    }
}

fn built(text: &str, backwards: bool) -> BoardState {
    let size = size_of(text);
    let mut board = BoardState::new(size);
    mark(&mut board, text, 0..size * size, backwards);
    give_turn(&mut board, text);
    if backwards {
        board.toggle_turn();
        board.toggle_turn();
    }
    board
}

/// A board to assign over: empty, or with marks and O to move.
fn old_board(size: usize, is_marked: bool) -> BoardState {
    let mut board = BoardState::new(size);
    if is_marked {
        for i in 0..size {
            board.set(i, size - 1 - i, if i == 0 { Player::X } else { Player::O });
        }
        board.toggle_turn();
    }
    board
}

/// A copied or assigned board. Its text picks the road, so it is made alike in every run.
fn derived(text: &str, origin: Origin) -> BoardState {
    let mut road = 0;
    for byte in text.bytes() {
        road = (road * 31 + usize::from(byte)) % 1009;
    }
    let size = size_of(text);
    let cells = size * size;

    // Half of the boards get their last cells and their turn only after they were copied.
    let is_changed = road % 2 == 1;
    let early = if is_changed { cells / 2 } else { cells };
    let mut source = BoardState::new(size);
    mark(&mut source, text, 0..early, false);
    if !is_changed {
        give_turn(&mut source, text);
    }

    let old_sizes = [size, size + 1, if size == 2 { 4 } else { size - 1 }];
    let mut board = old_board(old_sizes[road / 2 % 3], road / 6 % 2 == 1);
    // A board may remember what it worked out for a comparison.
    if road / 12 % 2 == 1 {
        let _ = (board < source, board == source);
    }
    if origin == Origin::Copied {
        board = source.clone();
    } else {
        board.clone_from(&source);
    }

    mark(&mut board, text, early..cells, false);
    if is_changed {
        give_turn(&mut board, text);
    }
    board
}
