//! The complete graph: a node for every state that a game can reach, and an edge for every move.
//!
//! A position is kept as its *code*: a number in base 3 with a digit per cell, 0 for empty, 1 for X and 2 for O. A move
//! only adds to the code, and nodes are numbered in the order of their codes, so every edge leads to a higher id.
//!
//! No search is needed to find the positions: one look at a position tells whether a game can reach it.

use crate::board::BoardState;
use crate::course::{NodeId, Player, StateGraph};
use std::collections::HashMap;

/// The largest size whose graph fits in memory.
pub const MAX_SIZE: usize = 4;

type Code = u32;

/// A set of cells, one bit each, row by row.
type Cells = usize;

/// Every state of the game on one size of board.
#[derive(Clone)]
pub struct CompleteStateGraph {
    size: usize,
    /// The position of each node.
    codes: Vec<Code>,
    /// The successors of node `n` are `edges[first_edge[n]..first_edge[n + 1]]`.
    first_edge: Vec<u32>,
    edges: Vec<u32>,
}

impl CompleteStateGraph {
    /// Builds the graph, or says why this size has none.
    pub fn try_new(size: usize) -> Result<Self, String> {
        if size < 2 {
            return Err(format!("a board is at least 2×2, not {size}×{size}"));
        }
        if size > MAX_SIZE {
            return Err(format!(
                "a {size}×{size} graph would not fit in memory: from 5×5 on, a game has over a hundred billion \
                 states. The largest size is {MAX_SIZE}"
            ));
        }
        let rules = Rules::new(size);
        let codes = rules.reachable();
        let ids = Ids::new(&codes, rules.code_count);
        Ok(Self::link(size, codes, |_, code| {
            rules.moves(code).map(|next| ids.of(next))
        }))
    }

    /// The number of nodes. Their ids are `0..node_count()`.
    pub fn node_count(&self) -> usize {
        self.codes.len()
    }

    /// The successors of `node`, without allocating.
    pub fn moves(&self, node: NodeId) -> impl ExactSizeIterator<Item = NodeId> {
        let range = self.first_edge[node] as usize..self.first_edge[node + 1] as usize;
        self.edges[range].iter().map(|&next| next as NodeId)
    }

    /// The nodes for which `keep` is true, and the edges among them.
    pub(crate) fn subgraph(&self, keep: &[bool]) -> Self {
        let kept: Vec<NodeId> = (0..self.node_count()).filter(|&node| keep[node]).collect();
        let mut new_id = vec![None; self.node_count()];
        for (id, &node) in (0..).zip(&kept) {
            new_id[node] = Some(id);
        }
        let codes = kept.iter().map(|&node| self.codes[node]).collect();
        Self::link(self.size, codes, |id, _| {
            self.moves(kept[id]).filter_map(|next| new_id[next])
        })
    }

    fn link<I: Iterator<Item = u32>>(
        size: usize,
        codes: Vec<Code>,
        successors: impl Fn(NodeId, Code) -> I,
    ) -> Self {
        let mut first_edge = vec![0];
        let mut edges = Vec::new();
        for (node, &code) in codes.iter().enumerate() {
            edges.extend(successors(node, code));
            first_edge.push(edges.len() as u32);
        }
        CompleteStateGraph {
            size,
            codes,
            first_edge,
            edges,
        }
    }
}

impl StateGraph for CompleteStateGraph {
    /// Panics where [`CompleteStateGraph::try_new`] refuses.
    fn new(size: usize) -> Self {
        Self::try_new(size).unwrap_or_else(|reason| panic!("{reason}"))
    }

    fn start(&self) -> Option<NodeId> {
        (!self.codes.is_empty()).then_some(0)
    }

    fn board(&self, node: NodeId) -> BoardState {
        let marks = Marks::decode(self.codes[node]);
        let mut board = BoardState::new(self.size);
        fill(&mut board, marks.x, Player::X);
        fill(&mut board, marks.o, Player::O);
        if !marks.x_to_move() {
            board.toggle_turn();
        }
        board
    }

    fn successors(&self, node: NodeId) -> Vec<NodeId> {
        self.moves(node).collect()
    }
}

/// The cells of each player.
#[derive(Clone, Copy, Default)]
struct Marks {
    x: Cells,
    o: Cells,
    /// How many more marks X has than O.
    lead: i32,
}

impl Marks {
    fn decode(code: Code) -> Marks {
        let first = match code % 3 {
            0 => Marks::default(),
            1 => Marks {
                x: 1,
                o: 0,
                lead: 1,
            },
            _ => Marks {
                x: 0,
                o: 1,
                lead: -1,
            },
        };
        if code < 3 {
            first
        } else {
            first.followed_by(Marks::decode(code / 3), 1)
        }
    }

    /// These marks in the first `width` cells, and `rest` in the cells after them.
    fn followed_by(self, rest: Marks, width: u32) -> Marks {
        Marks {
            x: self.x | rest.x << width,
            o: self.o | rest.o << width,
            lead: self.lead + rest.lead,
        }
    }

    fn x_to_move(self) -> bool {
        self.lead == 0
    }
}

/// The rules of the game as tables, so that finding the moves from a code takes a few look-ups.
struct Rules {
    code_count: Code,
    all_cells: Cells,
    /// For each set of cells, what one X in each of them adds to a code.
    place_values: Vec<Vec<Code>>,
    /// For each set of cells, whether holding it wins.
    wins: Vec<bool>,
    /// The marks of every code of up to `HALF` digits. Two of these make a whole position.
    halves: Vec<Marks>,
}

const HALF: u32 = 8;
const HALF_CODES: Code = Code::pow(3, HALF);

impl Rules {
    fn new(size: usize) -> Rules {
        let cell_count = (size * size) as u32;
        let code_count = Code::pow(3, cell_count);
        let all_cells = (1 << cell_count) - 1;
        let place_values = |cells| each(cells).map(|cell| Code::pow(3, cell as u32)).collect();
        let wins = |cells| {
            let mut board = BoardState::new(size);
            fill(&mut board, cells, Player::X);
            board.has_won(Player::X)
        };
        Rules {
            code_count,
            all_cells,
            place_values: (0..=all_cells).map(place_values).collect(),
            wins: (0..=all_cells).map(wins).collect(),
            halves: (0..code_count.min(HALF_CODES)).map(Marks::decode).collect(),
        }
    }

    /// The code of each position that a game can reach, lowest first.
    fn reachable(&self) -> Vec<Code> {
        let mut codes = Vec::new();
        // The players take turns, so X leads by 0 or 1. Few low halves go with a high one, and they depend on its lead.
        let mut lows_by_lead: HashMap<i32, Vec<(Code, &Marks)>> = HashMap::new();
        for (start, &high) in (0..self.code_count)
            .step_by(HALF_CODES as usize)
            .zip(&self.halves)
        {
            let lows = lows_by_lead.entry(high.lead).or_insert_with(|| {
                (0..)
                    .zip(&self.halves)
                    .filter(|(_, low)| matches!(low.lead + high.lead, 0 | 1))
                    .collect()
            });
            let in_play = lows
                .iter()
                .filter(|(_, low)| self.has_no_earlier_win(low.followed_by(high, HALF)));
            codes.extend(in_play.map(|(low_code, _)| start + low_code));
        }
        codes
    }

    /// Whether nobody has won, or else some last move can be taken back so that nobody has.
    fn has_no_earlier_win(&self, marks: Marks) -> bool {
        let (next, last) = if marks.x_to_move() {
            (marks.x, marks.o)
        } else {
            (marks.o, marks.x)
        };
        !self.wins[next]
            && (!self.wins[last] || each(last).any(|cell| !self.wins[last & !(1 << cell)]))
    }

    /// The codes that one move leads to: none once someone has won.
    fn moves(&self, code: Code) -> impl Iterator<Item = Code> {
        let [low, high] =
            [code % HALF_CODES, code / HALF_CODES].map(|half| self.halves[half as usize]);
        let marks = low.followed_by(high, HALF);
        let over = self.wins[marks.x] || self.wins[marks.o];
        let free = if over {
            0
        } else {
            self.all_cells & !(marks.x | marks.o)
        };
        let digit = if marks.x_to_move() { 1 } else { 2 };
        self.place_values[free]
            .iter()
            .map(move |value| code + digit * value)
    }
}

/// The node of each code, in about a byte a code: the first id in its block of codes, and its distance from that.
struct Ids {
    first_in_block: Vec<u32>,
    distance: Vec<u8>,
}

impl Ids {
    const BLOCK: usize = 256;

    /// `codes` are those of the nodes, lowest first.
    fn new(codes: &[Code], code_count: Code) -> Ids {
        let mut ids = Ids {
            first_in_block: Vec::new(),
            distance: vec![0; code_count as usize],
        };
        for (id, &code) in (0..).zip(codes) {
            let block = code as usize / Self::BLOCK;
            ids.first_in_block.resize(block + 1, id);
            ids.distance[code as usize] = (id - ids.first_in_block[block]) as u8;
        }
        ids
    }

    fn of(&self, code: Code) -> u32 {
        self.first_in_block[code as usize / Self::BLOCK] + u32::from(self.distance[code as usize])
    }
}

/// The members of `cells`, lowest first.
fn each(cells: Cells) -> impl Iterator<Item = usize> {
    (0..MAX_SIZE * MAX_SIZE).filter(move |cell| cells & 1 << cell != 0)
}

fn fill(board: &mut BoardState, cells: Cells, player: Player) {
    for cell in each(cells) {
        board.set(cell / board.size(), cell % board.size(), player);
    }
}
