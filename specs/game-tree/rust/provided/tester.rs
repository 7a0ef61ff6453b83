//! Provided by the course: how the two testers read their arguments.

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
    parse().unwrap_or_else(|| {
        eprintln!("usage: tester 2 \"{{0,0,1,-1}}\"");
        std::process::exit(2)
    })
}
