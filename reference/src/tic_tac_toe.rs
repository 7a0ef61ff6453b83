//! The game-tree assignment's program: the tree of every way to fill a board, and who wins from a position.

use crate::gtree::Tree;
use crate::tttboard::TttBoard;
use std::collections::HashMap;
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

/// `board` and every way to fill it. Play goes on past a win.
pub fn game_tree(board: TttBoard) -> Tree<TttBoard> {
    let children = board
        .possible_next_boards(board.turn())
        .into_iter()
        .map(game_tree)
        .collect();
    Tree {
        data: board,
        children,
    }
}

/// What best play gives the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Winning,
    Losing,
    /// A draw.
    NotSure,
}

/// Works verdicts out, and remembers them.
#[derive(Default)]
pub struct Solver(HashMap<TttBoard, Verdict>);

impl Solver {
    /// Play stops at a win.
    pub fn verdict(&mut self, board: &TttBoard) -> Verdict {
        if board.has_won(-board.turn()) {
            return Verdict::Losing;
        }
        if let Some(&known) = self.0.get(board) {
            return known;
        }
        let moves = board.possible_next_boards(board.turn());
        let verdict = if moves
            .iter()
            .any(|next| self.verdict(next) == Verdict::Losing)
        {
            Verdict::Winning
        } else if moves.is_empty()
            || moves
                .iter()
                .any(|next| self.verdict(next) == Verdict::NotSure)
        {
            Verdict::NotSure
        } else {
            Verdict::Losing
        };
        self.0.insert(board.clone(), verdict);
        verdict
    }
}

/// Reads a board such as `{0,0,1,-1}`, which must be one that a game can reach.
pub fn parse_board(side: usize, text: &str) -> Result<TttBoard, String> {
    let inside = text
        .trim()
        .strip_prefix('{')
        .and_then(|rest| rest.strip_suffix('}'));
    let inside = inside.ok_or("write the board in braces and quotes, such as \"{0,0,1,-1}\"")?;
    let cell = |word: &str| {
        word.trim()
            .parse()
            .ok()
            .filter(|mark| (-1..=1).contains(mark))
            .ok_or(format!("{word:?} is not 1, -1 or 0"))
    };
    let cells: Vec<i32> = inside.split(',').map(cell).collect::<Result<_, _>>()?;
    if cells.len() != side * side {
        return Err(format!(
            "a {side}×{side} board has {} cells, not {}",
            side * side,
            cells.len()
        ));
    }
    if !matches!(cells.iter().sum(), 0 | 1) {
        return Err(
            "no game reaches this board: X starts, so X has as many marks as O, or one more".into(),
        );
    }
    let board = TttBoard::new(side, cells.clone());
    let last = -board.turn();
    let won_just_now =
        (0..cells.len()).any(|cell| cells[cell] == last && !board.with(cell, 0).has_won(last));
    if board.has_won(-last) || (board.has_won(last) && !won_just_now) {
        return Err("no game reaches this board: play went on after a win".into());
    }
    Ok(board)
}

fn write_tree(out: &mut impl Write, side: usize) -> io::Result<()> {
    let tree = game_tree(TttBoard::new(side, vec![0; side * side]));
    writeln!(out, "pre-order:")?;
    tree.write_preorder(out)?;
    writeln!(out, "\npost-order:")?;
    tree.write_postorder(out)?;
    writeln!(out, "\nsize: {}", tree.size())
}

/// The assignment's command line: `N` prints the game tree, and `N BOARD` the verdict.
pub fn run(args: &[String], out: &mut impl Write) -> Result<io::Result<()>, String> {
    match (args.first().and_then(|side| side.parse().ok()), args.get(1..)) {
        (Some(side @ 2..=3), Some([])) => Ok(write_tree(out, side)),
        (Some(4..), Some([])) => Err("the game tree of a board past 3×3 has over ten trillion nodes".into()),
        (Some(side @ 2..=4), Some([board])) => {
            let words = match Solver::default().verdict(&parse_board(side, board)?) {
                Verdict::Winning => "winning board",
                Verdict::Losing => "losing board",
                Verdict::NotSure => "not sure",
            };
            Ok(writeln!(out, "{words}"))
        }
        _ => Err("give a side of 2 or 3 for the game tree, or a side of 2 to 4 and a board for its verdict".into()),
    }
}

/// Runs `command` on the command line and standard output, and reports its error.
pub fn main_with(
    command: impl Fn(&[String], &mut BufWriter<io::Stdout>) -> Result<io::Result<()>, String>,
) -> ExitCode {
    let args: Vec<String> = std::env::args_os()
        .skip(1)
        .map(|arg| arg.to_string_lossy().into())
        .collect();
    let mut out = BufWriter::new(io::stdout());
    let problem = match command(&args, &mut out).map(|written| written.and_then(|()| out.flush())) {
        Ok(Err(error)) if error.kind() != io::ErrorKind::BrokenPipe => error.to_string(),
        Ok(_) => return ExitCode::SUCCESS,
        Err(problem) => problem,
    };
    eprintln!("error: {problem}");
    ExitCode::from(2)
}

/// The entry point that the assignment asks for.
pub fn main() -> ExitCode {
    main_with(run)
}
