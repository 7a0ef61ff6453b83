//! Holds that the boards of the game tree's step 4 catch each of a family of wrong solutions.
//!
//! A member of the family is a search with a slip in it. Some slips never change a verdict, and
//! those need not be caught. If you change the boards, a failure lists the members that now get
//! through, each with a board that would catch it.

mod pruning;

use pruning::Pruning;
use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use tictactoe::tic_tac_toe::{Solver, Verdict, parse_board};

/// A set of cells. Bit `i` is cell `i`.
type Cells = u16;

const ALL_CELLS: Cells = 0b111_111_111;

const X: i8 = 1;
const O: i8 = -1;

const WIN: i8 = 1;
const DRAW: i8 = 0;
const LOSS: i8 = -1;

/// Ranges of depths, in moves from the board that was asked about.
const AT_THE_ROOT: Range<u8> = 0..1;
const BELOW_THE_ROOT: Range<u8> = 1..u8::MAX;
const EVERYWHERE: Range<u8> = 0..u8::MAX;

/// Rows, columns and diagonals. Each octal digit is a row, and the last digit is the top row.
const LINES: [Cells; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];

fn each_cell(cells: Cells) -> Vec<Cells> {
    let mut each = Vec::new();
    for index in 0..9 {
        if cells & (1 << index) != 0 {
            each.push(1 << index);
        }
    }
    each
}

/// The centre, then the corners, then the edges.
fn sort_from_the_centre(cells: &mut [Cells]) {
    let (centre, corners) = (0o020, 0o505);
    cells.sort_by_key(|cell| (cell & centre == 0, cell & corners == 0));
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Board {
    x: Cells,
    o: Cells,
}

impl Board {
    fn held_by(self, player: i8) -> Cells {
        if player == X { self.x } else { self.o }
    }

    fn empty(self) -> Cells {
        ALL_CELLS & !(self.x | self.o)
    }

    fn turn(self) -> i8 {
        let is_level = self.x.count_ones() == self.o.count_ones();
        if is_level { X } else { O }
    }

    fn with(mut self, cell: Cells, player: i8) -> Board {
        if player == X {
            self.x |= cell;
        } else {
            self.o |= cell;
        }
        self
    }

    fn has_any(self, lines: &[Cells], player: i8) -> bool {
        let others = !self.held_by(player);
        lines.iter().any(|line| line & others == 0)
    }
}

/// A board that a game can reach and on which it is not over, with the reference's verdict.
struct Position {
    text: String,
    board: Board,
    outcome: i8,
}

fn unfinished_positions() -> Vec<Position> {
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

/// Where a search looks for a win. Each way is right, but a slip shows differently in each.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Style {
    /// On every board, for the player who has just moved. Having no move is a draw.
    LastMover,
    /// On every board, for X and then for O. Having no move on a board with room is a loss.
    BothPlayers,
    /// After each move that it makes, and so never on the board that was asked about.
    AfterEachMove,
}

const STYLES: [Style; 3] = [Style::LastMover, Style::BothPlayers, Style::AfterEachMove];

/// The players whom a slip affects.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Who {
    Both,
    Only(i8),
    /// The player to move on the board that was asked about.
    Asker,
    Opponent,
}

const BY_MARK: [Who; 3] = [Who::Both, Who::Only(X), Who::Only(O)];
const BY_ROLE: [Who; 2] = [Who::Asker, Who::Opponent];

/// A wrong choice of the moves to try.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Moves {
    Never(Cells),
    OnlyFirst,
    OnlyLast,
    AllButFirst,
    AllButLast,
    /// If the other player threatens a line, only the block, even when a win is at hand.
    BlockBeforeWinning,
    /// A win, or else a block, or else the first empty cell.
    GreedyInOrder,
    /// A win, or else a block, or else the centre, a corner or an edge.
    GreedyFromTheCentre,
}

/// A wrong way to make one outcome from those of the moves.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Pick {
    /// "Any" and "all" are exchanged.
    Worst,
    Majority,
    FirstThatIsNoDraw,
    LastThatIsNoDraw,
    FirstThatIsNoLoss,
    LastThatIsNoLoss,
    NeverALoss,
    NeverAWin,
    LossBeatsDraw,
    DrawBeatsWin,
    WinOnlyIfAllWin,
    /// The outcome for the other player is taken as it is.
    NotNegated,
}

#[derive(Clone, Debug, PartialEq)]
enum Slip {
    /// These are taken for the winning lines.
    Lines(Who, Vec<Cells>),
    /// The first of these lines whose cells are equal names the winner, even if they are empty.
    EmptyLineEndsTheLook([Cells; 8]),
    Moves(Who, Range<u8>, Moves),
    Pick(Who, Range<u8>, Pick),
    /// At this depth, an unfinished board is given this outcome for the asker.
    DepthLimit(u8, i8),
    /// Only a full board is judged. If both have a line, it has this outcome for X.
    PlaysPastAWin(i8),
    FullBoardBeforeWin,
    DrawIsAWinFor(Who),
    LineIsALossFor(Who),
    /// On a board where one of these is to move, the other player is taken to be.
    WrongPlayerStarts(Who),
    TurnNeverChanges,
    /// Winning and losing are exchanged in the answer, when one of these is to move.
    AnswerNegated(Who),
    /// The first outcome is printed as the second.
    Prints(i8, i8),
    /// These cells of the argument are read as empty.
    Unread(Cells),
    MinusSignUnread,
}

#[derive(Clone, Debug)]
struct Solution {
    style: Style,
    slips: Vec<Slip>,
}

/// A place in a search.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Node {
    board: Board,
    turn: i8,
    asker: i8,
    depth: u8,
}

impl Node {
    fn affects(self, who: Who, player: i8) -> bool {
        match who {
            Who::Both => true,
            Who::Only(only) => player == only,
            Who::Asker => player == self.asker,
            Who::Opponent => player != self.asker,
        }
    }

    fn is_within(self, who: Who, depths: &Range<u8>) -> bool {
        self.affects(who, self.turn) && depths.contains(&self.depth)
    }

    /// Those of `cells` that would give `player` a line.
    fn completing(self, cells: &[Cells], player: i8) -> Vec<Cells> {
        let mut cells = cells.to_vec();
        cells.retain(|&cell| self.board.with(cell, player).has_any(&LINES, player));
        cells
    }
}

impl Moves {
    fn narrow(self, node: Node, cells: &mut Vec<Cells>) {
        match self {
            Moves::Never(never) => cells.retain(|cell| cell & never == 0),
            Moves::OnlyFirst => cells.truncate(1),
            Moves::OnlyLast => *cells = Vec::from_iter(cells.pop()),
            Moves::AllButFirst => *cells = cells.iter().skip(1).copied().collect(),
            Moves::AllButLast => cells.truncate(cells.len().saturating_sub(1)),
            Moves::BlockBeforeWinning => {
                if let Some(&block) = node.completing(cells, -node.turn).first() {
                    *cells = vec![block];
                }
            }
            Moves::GreedyInOrder => {
                let wins = node.completing(cells, node.turn);
                let blocks = node.completing(cells, -node.turn);
                *cells = [wins, blocks, cells.clone()].concat();
                cells.truncate(1);
            }
            Moves::GreedyFromTheCentre => {
                sort_from_the_centre(cells);
                Moves::GreedyInOrder.narrow(node, cells);
            }
        }
    }
}

fn best(outcomes: &[i8]) -> i8 {
    outcomes.iter().copied().fold(LOSS, i8::max)
}

fn first_other_than<'a>(unwanted: i8, mut outcomes: impl Iterator<Item = &'a i8>) -> i8 {
    let found = outcomes.find(|&&outcome| outcome != unwanted);
    *found.unwrap_or(&unwanted)
}

impl Pick {
    fn among(self, outcomes: &[i8]) -> i8 {
        let best = best(outcomes);
        let worst = outcomes.iter().copied().fold(WIN, i8::min);
        match self {
            Pick::Worst => worst,
            Pick::Majority => outcomes.iter().sum::<i8>().signum(),
            Pick::FirstThatIsNoDraw => first_other_than(DRAW, outcomes.iter()),
            Pick::LastThatIsNoDraw => first_other_than(DRAW, outcomes.iter().rev()),
            Pick::FirstThatIsNoLoss => first_other_than(LOSS, outcomes.iter()),
            Pick::LastThatIsNoLoss => first_other_than(LOSS, outcomes.iter().rev()),
            Pick::NeverALoss => best.max(DRAW),
            Pick::NeverAWin => best.min(DRAW),
            Pick::LossBeatsDraw if best == DRAW => worst,
            Pick::DrawBeatsWin if outcomes.contains(&DRAW) => DRAW,
            Pick::WinOnlyIfAllWin if worst != WIN => best.min(DRAW),
            Pick::LossBeatsDraw | Pick::DrawBeatsWin | Pick::WinOnlyIfAllWin => best,
            Pick::NotNegated => -worst,
        }
    }
}

/// Runs a solution, and remembers outcomes from one board to the next.
struct Search<'a> {
    solution: &'a Solution,
    /// No slip tells greater depths from this one, so they share what is remembered.
    deepest: u8,
    known: HashMap<Node, i8>,
}

impl<'a> Search<'a> {
    fn new(solution: &'a Solution) -> Self {
        let mut deepest = 1;
        for slip in &solution.slips {
            deepest = deepest.max(match slip {
                Slip::DepthLimit(depth, _) => *depth,
                Slip::Moves(_, depths, _) | Slip::Pick(_, depths, _) => match depths.end {
                    u8::MAX => depths.start,
                    end => end,
                },
                _ => 0,
            });
        }
        Search {
            solution,
            deepest,
            known: HashMap::new(),
        }
    }

    fn is_wrong_on(&mut self, position: &Position) -> bool {
        let root = self.root(position.board);
        let mut answer = self.outcome(root);
        for slip in &self.solution.slips {
            match *slip {
                Slip::AnswerNegated(who) if root.affects(who, root.turn) => answer = -answer,
                Slip::Prints(meant, printed) if answer == meant => answer = printed,
                _ => {}
            }
        }
        answer != position.outcome
    }

    fn root(&self, mut board: Board) -> Node {
        let mut starts_wrongly = false;
        for slip in &self.solution.slips {
            match *slip {
                Slip::Unread(cells) => (board.x, board.o) = (board.x & !cells, board.o & !cells),
                Slip::MinusSignUnread => (board.x, board.o) = (board.x | board.o, 0),
                Slip::WrongPlayerStarts(who) => {
                    starts_wrongly = who == Who::Both || who == Who::Only(board.turn());
                }
                _ => {}
            }
        }

        let turn = board.turn() * if starts_wrongly { -1 } else { 1 };
        Node {
            board,
            turn,
            asker: turn,
            depth: 0,
        }
    }

    /// The outcome for the player to move.
    fn outcome(&mut self, node: Node) -> i8 {
        if let Some(outcome) = self.ending(node) {
            return outcome;
        }
        if let Some(&outcome) = self.known.get(&node) {
            return outcome;
        }

        let mut cells = each_cell(node.board.empty());
        let mut wrong_pick = None;
        for slip in &self.solution.slips {
            match slip {
                Slip::Moves(who, depths, moves) if node.is_within(*who, depths) => {
                    moves.narrow(node, &mut cells);
                }
                Slip::Pick(who, depths, pick) if node.is_within(*who, depths) => {
                    wrong_pick = Some(pick);
                }
                _ => {}
            }
        }

        let mut outcomes = Vec::new();
        for cell in cells {
            let outcome = self.outcome_of_move(node, cell);
            outcomes.push(outcome);
            if outcome == WIN && wrong_pick.is_none() {
                break;
            }
        }

        let outcome = match wrong_pick {
            _ if outcomes.is_empty() && self.solution.style == Style::LastMover => DRAW,
            Some(pick) => pick.among(&outcomes),
            None => best(&outcomes),
        };
        self.known.insert(node, outcome);
        outcome
    }

    fn outcome_of_move(&mut self, node: Node, cell: Cells) -> i8 {
        let keeps_turn = self.solution.slips.contains(&Slip::TurnNeverChanges);
        let sign = if keeps_turn { 1 } else { -1 };
        sign * self.outcome(Node {
            board: node.board.with(cell, node.turn),
            turn: sign * node.turn,
            asker: node.asker,
            depth: self.deepest.min(node.depth + 1),
        })
    }

    /// The outcome for the player to move, if the search stops here.
    fn ending(&self, node: Node) -> Option<i8> {
        let is_full = node.board.empty() == 0;
        let mut winner = self.winner(node);
        let mut otherwise = if is_full { Some(DRAW) } else { None };

        for slip in &self.solution.slips {
            match *slip {
                Slip::FullBoardBeforeWin if is_full => winner = None,
                Slip::PlaysPastAWin(_) if !is_full => winner = None,
                Slip::PlaysPastAWin(for_x) if self.has_line(node, X) && self.has_line(node, O) => {
                    return Some(for_x * node.turn);
                }
                Slip::LineIsALossFor(who) if winner.is_some_and(|won| node.affects(who, won)) => {
                    winner = winner.map(|player| -player);
                }
                Slip::DrawIsAWinFor(who) if is_full => {
                    let is_favoured = node.affects(who, node.turn);
                    otherwise = Some(if is_favoured { WIN } else { LOSS });
                }
                Slip::DepthLimit(depth, for_asker) if node.depth >= depth && !is_full => {
                    otherwise = Some(for_asker * node.asker * node.turn);
                }
                _ => {}
            }
        }
        winner.map(|player| player * node.turn).or(otherwise)
    }

    fn winner(&self, node: Node) -> Option<i8> {
        let candidates: &[i8] = match self.solution.style {
            Style::BothPlayers => &[X, O],
            Style::AfterEachMove if node.depth == 0 => &[],
            Style::AfterEachMove | Style::LastMover => &[-node.turn],
        };
        let mut candidates = candidates.iter().copied();
        candidates.find(|&player| self.has_line(node, player))
    }

    fn has_line(&self, node: Node, player: i8) -> bool {
        let mut lines: &[Cells] = &LINES;
        for slip in &self.solution.slips {
            match slip {
                Slip::Lines(who, wrong) if node.affects(*who, player) => lines = wrong,
                Slip::EmptyLineEndsTheLook(order) => {
                    let taken = !node.board.empty();
                    let first_empty = order.iter().position(|line| line & taken == 0);
                    lines = &order[..first_empty.unwrap_or(order.len())];
                }
                _ => {}
            }
        }
        node.board.has_any(lines, player)
    }
}

fn lines_without(missing: &[Cells]) -> Vec<Cells> {
    let mut lines = LINES.to_vec();
    lines.retain(|line| !missing.contains(line));
    lines
}

fn lines_with(extra: &[Cells]) -> Vec<Cells> {
    [&LINES, extra].concat()
}

fn wrong_sets_of_lines() -> BTreeSet<Vec<Cells>> {
    let mut sets = BTreeSet::new();
    for (index, line) in LINES.into_iter().enumerate() {
        sets.insert(lines_without(&[line]));

        // One cell is off. It may repeat another of the line's, which leaves a line of two.
        for meant in each_cell(line) {
            for written in each_cell(ALL_CELLS & !meant) {
                let mut lines = LINES.to_vec();
                lines[index] = (line & !meant) | written;
                sets.insert(lines);
            }
        }
    }

    for triple in 0..=ALL_CELLS {
        if triple.count_ones() == 3 && !LINES.contains(&triple) {
            sets.insert(lines_with(&[triple]));
        }
    }

    // No rows, no columns or no diagonals; a loop that misses one row and one column.
    for kind in LINES.chunks(3) {
        sets.insert(lines_without(kind));
    }
    for index in 0..3 {
        sets.insert(lines_without(&[LINES[index], LINES[index + 3]]));
    }

    // Rows, and then diagonals, that wrap round the edge.
    sets.insert(lines_with(&[0o016, 0o034, 0o160, 0o340]));
    sets.insert(lines_with(&[0o142, 0o214, 0o241, 0o412]));
    sets
}

fn slips_in_the_lines() -> Vec<Slip> {
    let mut slips = Vec::new();
    for lines in wrong_sets_of_lines() {
        slips.extend(BY_MARK.map(|who| Slip::Lines(who, lines.clone())));
    }
    for order in [
        [0, 1, 2, 3, 4, 5, 6, 7],
        [3, 4, 5, 0, 1, 2, 6, 7],
        [0, 3, 1, 4, 2, 5, 6, 7],
        [6, 7, 0, 1, 2, 3, 4, 5],
    ] {
        slips.push(Slip::EmptyLineEndsTheLook(order.map(|index| LINES[index])));
    }
    slips
}

fn slips_in_the_choice_of_move() -> Vec<Slip> {
    let wrong_moves = [
        Moves::OnlyFirst,
        Moves::OnlyLast,
        Moves::AllButFirst,
        Moves::AllButLast,
        Moves::BlockBeforeWinning,
        Moves::GreedyInOrder,
        Moves::GreedyFromTheCentre,
    ];
    let wrong_picks = [
        Pick::Worst,
        Pick::Majority,
        Pick::FirstThatIsNoDraw,
        Pick::LastThatIsNoDraw,
        Pick::FirstThatIsNoLoss,
        Pick::LastThatIsNoLoss,
        Pick::NeverALoss,
        Pick::NeverAWin,
        Pick::LossBeatsDraw,
        Pick::DrawBeatsWin,
        Pick::WinOnlyIfAllWin,
        Pick::NotNegated,
    ];

    let mut slips = Vec::new();
    for depths in [EVERYWHERE, AT_THE_ROOT, BELOW_THE_ROOT] {
        for cell in each_cell(ALL_CELLS) {
            slips.extend(BY_MARK.map(|who| Slip::Moves(who, depths.clone(), Moves::Never(cell))));
        }
        for who in BY_MARK {
            slips.extend(wrong_moves.map(|moves| Slip::Moves(who, depths.clone(), moves)));
            slips.extend(wrong_picks.map(|pick| Slip::Pick(who, depths.clone(), pick)));
        }
    }
    for who in BY_ROLE {
        slips.extend(wrong_moves.map(|moves| Slip::Moves(who, EVERYWHERE, moves)));
        slips.extend(wrong_picks.map(|pick| Slip::Pick(who, EVERYWHERE, pick)));
    }
    slips
}

fn other_slips() -> Vec<Slip> {
    let mut slips = vec![
        Slip::FullBoardBeforeWin,
        Slip::TurnNeverChanges,
        Slip::MinusSignUnread,
    ];
    slips.extend(each_cell(ALL_CELLS).into_iter().map(Slip::Unread));
    slips.extend(BY_MARK.map(Slip::WrongPlayerStarts));
    slips.extend(BY_MARK.map(Slip::AnswerNegated));
    slips.extend(BY_MARK.map(Slip::LineIsALossFor));
    slips.extend(BY_ROLE.map(Slip::LineIsALossFor));
    slips.extend([Who::Only(X), Who::Only(O)].map(Slip::DrawIsAWinFor));
    slips.extend(BY_ROLE.map(Slip::DrawIsAWinFor));

    for outcome in [WIN, DRAW, LOSS] {
        slips.push(Slip::PlaysPastAWin(outcome));
        slips.extend((1..9).map(|depth| Slip::DepthLimit(depth, outcome)));
        for printed in [WIN, DRAW, LOSS] {
            if printed != outcome {
                slips.push(Slip::Prints(outcome, printed));
            }
        }
    }
    slips
}

/// Each slip, in each style of search.
fn family() -> Vec<Solution> {
    let slips = [
        slips_in_the_lines(),
        slips_in_the_choice_of_move(),
        other_slips(),
    ];
    let mut family = Vec::new();
    for slip in slips.concat() {
        for style in STYLES {
            let slips = vec![slip.clone()];
            family.push(Solution { style, slips });
        }
    }
    family
}

/// The boards of the spec's step 4, public and secret.
fn graded(positions: &[Position]) -> Vec<&Position> {
    let spec = include_str!("../../../specs/game-tree/spec.toml");
    let mut tests = spec.split("[[test]]");
    let step4 = tests.find(|test| test.contains("name = \"step4\""));

    let mut graded = Vec::new();
    for word in step4.expect("the spec has a step 4").split('"') {
        if word.starts_with('{') {
            let position = positions.iter().find(|position| position.text == word);
            graded.push(position.unwrap_or_else(|| panic!("{word} is no unfinished position")));
        }
    }
    graded
}

#[test]
fn a_search_without_a_slip_agrees_with_the_reference() {
    let positions = unfinished_positions();
    assert_eq!(positions.len(), 4520);

    for style in STYLES {
        let slips = Vec::new();
        let solution = Solution { style, slips };
        let mut search = Search::new(&solution);
        for position in &positions {
            assert!(!search.is_wrong_on(position), "{style:?} {}", position.text);
        }
    }
    for way in Pruning::every_way(None) {
        for position in &positions {
            assert!(!way.is_wrong_on(position), "{way:?} {}", position.text);
        }
    }
}

/// A slow but right hand-in takes 10 s for the empty board, and 2 s for any other.
#[test]
fn the_boards_are_few_enough_to_grade_in_about_a_minute() {
    let (examples, secret) = (5, 21);
    assert!(graded(&unfinished_positions()).len() <= examples + secret);
}

#[test]
fn every_wrong_member_of_the_family_is_caught() {
    let positions = unfinished_positions();
    let mut graded = graded(&positions);
    // The fullest boards are the quickest to search.
    graded.sort_by_key(|position| position.board.empty().count_ones());

    let mut caught = 0;
    let mut missed = Vec::new();
    for solution in family() {
        let mut search = Search::new(&solution);
        if graded.iter().any(|position| search.is_wrong_on(position)) {
            caught += 1;
        } else if let Some(position) = positions.iter().find(|other| search.is_wrong_on(other)) {
            missed.push(format!("{solution:?} is wrong on {}", position.text));
        }
    }

    assert!(missed.is_empty(), "not caught:\n{}", missed.join("\n"));
    assert_eq!(caught, 3390, "update this if you have changed the family");
}

#[test]
fn every_wrong_search_that_prunes_is_caught() {
    let positions = unfinished_positions();
    let graded = graded(&positions);

    let mut caught = 0;
    let mut missed = Vec::new();
    for slip in pruning::SLIPS {
        for search in Pruning::every_way(Some(slip)) {
            if graded.iter().any(|position| search.is_wrong_on(position)) {
                caught += 1;
            } else if let Some(other) = positions.iter().find(|other| search.is_wrong_on(other)) {
                missed.push(format!("{search:?} is wrong on {}", other.text));
            }
        }
    }

    assert!(missed.is_empty(), "not caught:\n{}", missed.join("\n"));
    assert_eq!(caught, 98, "update this if you have changed the family");
}
