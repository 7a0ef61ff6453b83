//! Provided by the course: how the two testers read their arguments.

fn usage() -> ! {
    eprintln!("usage: tester 2 \"{{0,0,1,-1}}\"");
    eprintln!("After the board, tester2 also takes a turn: 1 or -1.");
    std::process::exit(2)
}

/// The side and the cells of the board on the command line.
pub fn arguments() -> (usize, Vec<i32>) {
    let parse = || {
        let side: usize = std::env::args().nth(1)?.parse().ok()?;
        let board = std::env::args().nth(2)?;
        let cells: Vec<i32> = board
            .trim_matches(['{', '}'])
            .split(',')
            .map(|cell| cell.parse().ok())
            .collect::<Option<_>>()?;
        (cells.len() == side * side).then_some((side, cells))
    };
    parse().unwrap_or_else(|| usage())
}

/// The turn that follows the board. Without one, the player to move on these cells.
pub fn turn(cells: &[i32]) -> i32 {
    match std::env::args().nth(3).as_deref() {
        Some("1") => 1,
        Some("-1") => -1,
        Some(_) => usage(),
        None if cells.iter().sum::<i32>() == 0 => 1,
        None => -1,
    }
}
