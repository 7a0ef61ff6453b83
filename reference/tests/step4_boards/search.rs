//! A plain search, and what each slip does to it.

use crate::position::{
    Board, Cells, DRAW, LINES, LOSS, O, Position, WIN, X, each_cell, sort_from_the_centre,
};
use std::collections::HashMap;
use std::ops::Range;

/// Ranges of depths, in moves from the board that was asked about.
pub const AT_THE_ROOT: Range<u8> = 0..1;
pub const BELOW_THE_ROOT: Range<u8> = 1..u8::MAX;
pub const EVERYWHERE: Range<u8> = 0..u8::MAX;

/// Where a search looks for a win. Each way is right, but a slip shows differently in each.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    /// On every board, for the player who has just moved. Having no move is a draw.
    LastMover,
    /// On every board, for X and then for O. Having no move on a board with room is a loss.
    BothPlayers,
    /// After each move that it makes, and so never on the board that was asked about.
    AfterEachMove,
}

pub const STYLES: [Style; 3] = [Style::LastMover, Style::BothPlayers, Style::AfterEachMove];

/// The players whom a slip affects.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Who {
    Both,
    Only(i8),
    /// The player to move on the board that was asked about.
    Asker,
    Opponent,
}

pub const BY_MARK: [Who; 3] = [Who::Both, Who::Only(X), Who::Only(O)];
pub const BY_ROLE: [Who; 2] = [Who::Asker, Who::Opponent];

/// A wrong choice of the moves to try.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Moves {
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
pub enum Pick {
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
pub enum Slip {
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
pub struct Solution {
    pub style: Style,
    pub slips: Vec<Slip>,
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
pub struct Search<'a> {
    solution: &'a Solution,
    /// No slip tells greater depths from this one, so they share what is remembered.
    deepest: u8,
    known: HashMap<Node, i8>,
}

impl<'a> Search<'a> {
    pub fn new(solution: &'a Solution) -> Self {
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

    pub fn is_wrong_on(&mut self, position: &Position) -> bool {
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
