//! Boards, and the positions that step 4 may ask about.

use tictactoe::tic_tac_toe::{Solver, Verdict, parse_board};

/// A set of cells. Bit `i` is cell `i`.
pub type Cells = u16;

pub const ALL_CELLS: Cells = 0b111_111_111;

pub const X: i8 = 1;
pub const O: i8 = -1;

pub const WIN: i8 = 1;
pub const DRAW: i8 = 0;
pub const LOSS: i8 = -1;

/// Rows, columns and diagonals. Each octal digit is a row, and the last digit is the top row.
pub const LINES: [Cells; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];

pub fn each_cell(cells: Cells) -> Vec<Cells> {
    let mut each = Vec::new();
    for index in 0..9 {
        if cells & (1 << index) != 0 {
            each.push(1 << index);
        }
    }
    each
}

/// The centre, then the corners, then the edges.
pub fn sort_from_the_centre(cells: &mut [Cells]) {
    let (centre, corners) = (0o020, 0o505);
    cells.sort_by_key(|cell| (cell & centre == 0, cell & corners == 0));
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Board {
    pub x: Cells,
    pub o: Cells,
}

impl Board {
    pub fn held_by(self, player: i8) -> Cells {
        if player == X { self.x } else { self.o }
    }

    pub fn empty(self) -> Cells {
        ALL_CELLS & !(self.x | self.o)
    }

    pub fn turn(self) -> i8 {
        let is_level = self.x.count_ones() == self.o.count_ones();
        if is_level { X } else { O }
    }

    pub fn with(mut self, cell: Cells, player: i8) -> Board {
        if player == X {
            self.x |= cell;
        } else {
            self.o |= cell;
        }
        self
    }

    pub fn has_any(self, lines: &[Cells], player: i8) -> bool {
        let others = !self.held_by(player);
        lines.iter().any(|line| line & others == 0)
    }
}

/// A board that a game can reach and on which it is not over, with the reference's verdict.
pub struct Position {
    pub text: String,
    pub board: Board,
    pub outcome: i8,
}

pub fn unfinished_positions() -> Vec<Position> {
    let mut solver = Solver::default();
    let mut positions = Vec::new();

    for code in 0..3i32.pow(9) {
        let mut board = Board { x: 0, o: 0 };
        let mut marks = Vec::new();
        for index in 0..9 {
            let mark = (code / 3i32.pow(index) % 3 - 1) as i8;
            if mark != 0 {
                board = board.with(1 << index, mark);
            }
            marks.push(mark.to_string());
        }
        if board.empty() == 0 || board.has_any(&LINES, X) || board.has_any(&LINES, O) {
            continue;
        }

        let text = format!("{{{}}}", marks.join(","));
        let Ok(parsed) = parse_board(3, &text) else {
            continue;
        };
        let outcome = match solver.verdict(&parsed) {
            Verdict::Winning => WIN,
            Verdict::NotSure => DRAW,
            Verdict::Losing => LOSS,
        };
        positions.push(Position {
            text,
            board,
            outcome,
        });
    }
    positions
}
