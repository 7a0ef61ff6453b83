//! The 4×4 complete graph against a plain hash-map search that stores the same edges. It prints JSON.

use std::collections::HashMap;
use std::time::Instant;
use tictactoe::complete::CompleteStateGraph;
use tictactoe::course::StateGraph;

const LINES: [u16; 10] = [
    0xf, 0xf0, 0xf00, 0xf000, 0x1111, 0x2222, 0x4444, 0x8888, 0x8421, 0x1248,
];

/// Breadth first, with a bit mask for each player and the standard `HashMap`. Gives the counts of nodes and edges.
fn plain_search() -> (usize, usize) {
    let mut states = vec![(0u16, 0u16)];
    let mut ids = HashMap::from([(states[0], 0u32)]);
    let (mut first_edge, mut edges) = (Vec::new(), Vec::new());
    while let Some(&(x, o)) = states.get(first_edge.len()) {
        first_edge.push(edges.len() as u32);
        let over = LINES
            .iter()
            .any(|&line| x & line == line || o & line == line);
        for cell in (0..16)
            .map(|cell| 1 << cell)
            .filter(|cell| !over && (x | o) & cell == 0)
        {
            let next = if x.count_ones() == o.count_ones() {
                (x | cell, o)
            } else {
                (x, o | cell)
            };
            edges.push(*ids.entry(next).or_insert_with(|| {
                states.push(next);
                states.len() as u32 - 1
            }));
        }
    }
    (states.len(), std::hint::black_box(edges).len())
}

fn peak_bytes() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kib = status.lines().find_map(|line| {
        line.strip_prefix("VmHWM:")?
            .split_whitespace()
            .next()?
            .parse::<u64>()
            .ok()
    });
    kib.unwrap_or(0) * 1024
}

fn main() {
    let start = Instant::now();
    let graph = CompleteStateGraph::new(4);
    let (ours, peak) = (start.elapsed().as_secs_f64(), peak_bytes());
    let counts = (
        graph.node_count(),
        (0..graph.node_count())
            .map(|node| graph.moves(node).len())
            .sum(),
    );
    drop(graph);
    let start = Instant::now();
    assert_eq!(plain_search(), counts);
    println!(
        "{{\"reference\": {ours}, \"hash_map\": {}, \"peak\": {peak}}}",
        start.elapsed().as_secs_f64()
    );
}
