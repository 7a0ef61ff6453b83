//! A graph as a probe reports it: a row per node in breadth-first order, `+VALUE⇥SUCCESSORS⇥TAGS`.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};

/// Stands for a null successor.
pub const NULL: u32 = u32::MAX;

/// Node 0 is the start. A successor past the last row belongs to a part of the graph that was cut off.
pub struct Dump<'a> {
    pub labels: Vec<&'a [u8]>,
    tags: Vec<&'a [u8]>,
    first_edge: Vec<usize>,
    edges: Vec<u32>,
}

impl<'a> Dump<'a> {
    pub fn parse(rows: &'a [u8]) -> Dump<'a> {
        let mut dump = Dump {
            labels: Vec::new(),
            tags: Vec::new(),
            first_edge: vec![0],
            edges: Vec::new(),
        };
        for row in rows
            .split(|&byte| byte == b'\n')
            .filter_map(|row| row.strip_prefix(b"+"))
            .take(super::MAX_NODES)
        {
            let mut fields = row.split(|&byte| byte == b'\t');
            dump.labels.push(fields.next().unwrap_or_default());
            let numbers = fields
                .next()
                .unwrap_or_default()
                .split(|&byte| byte == b' ')
                .filter(|number| !number.is_empty());
            dump.edges.extend(numbers.map(|number| {
                std::str::from_utf8(number)
                    .ok()
                    .and_then(|n| n.parse().ok())
                    .unwrap_or(NULL)
            }));
            dump.first_edge.push(dump.edges.len());
            dump.tags.push(fields.next().unwrap_or_default());
        }
        dump
    }

    pub fn len(&self) -> usize {
        self.labels.len()
    }

    pub fn successors(&self, node: usize) -> impl ExactSizeIterator<Item = usize> + Clone {
        self.edges[self.first_edge[node]..self.first_edge[node + 1]]
            .iter()
            .map(|&next| next as usize)
    }

    pub fn has_tag(&self, node: usize, tag: &str) -> bool {
        self.tags[node]
            .split(|&byte| byte == b' ')
            .any(|own| own == tag.as_bytes())
    }

    /// Every successor has a row.
    pub fn is_whole(&self) -> bool {
        self.edges.iter().all(|&next| (next as usize) < self.len())
    }

    /// Of nodes, edges and ends.
    pub fn counts(&self) -> [usize; 3] {
        [
            self.len(),
            self.edges.len(),
            (0..self.len())
                .filter(|&node| self.successors(node).len() == 0)
                .count(),
        ]
    }

    fn by_label(&self) -> HashMap<&'a [u8], u32> {
        self.labels.iter().copied().zip(0..).collect()
    }

    /// No value stands twice. On a large graph, sorting hashes is far quicker than a table, which settles only a tie.
    pub fn is_unique(&self) -> bool {
        let hasher = RandomState::new();
        let mut hashes: Vec<u64> = self
            .labels
            .iter()
            .map(|label| hasher.hash_one(label))
            .collect();
        hashes.sort_unstable();
        hashes.windows(2).all(|pair| pair[0] != pair[1]) || self.by_label().len() == self.len()
    }

    /// For each node, the node of `other` that has its value, or `usize::MAX`.
    ///
    /// In a right graph that is among the successors of its parent's twin, so a table is made only when it is not.
    pub fn twins_in(&self, other: &Dump) -> Vec<usize> {
        const NEARBY: usize = 64;
        let (mut twins, table) = (vec![None; self.len()], LazyCell::new(|| other.by_label()));
        let is_twin = |node: usize, twin: usize| other.labels.get(twin) == Some(&self.labels[node]);
        for node in 0..self.len() {
            let found = twins[node].or(is_twin(node, node).then_some(node));
            twins[node] = found.or_else(|| table.get(self.labels[node]).map(|&twin| twin as usize));
            let Some(twin) = twins[node] else { continue };
            for next in self
                .successors(node)
                .filter(|&next| node < next && next < self.len())
            {
                twins[next] = twins[next].or_else(|| {
                    other
                        .successors(twin)
                        .take(NEARBY)
                        .find(|&own| is_twin(next, own))
                });
            }
        }
        twins
            .into_iter()
            .map(|twin| twin.unwrap_or(usize::MAX))
            .collect()
    }

    /// A shortest path from the start, which is the way that the probe found the node.
    pub fn path_to(&self, node: usize) -> Vec<usize> {
        let mut parent = vec![usize::MAX; node + 1];
        for from in 0..node {
            for next in self
                .successors(from)
                .filter(|&next| from < next && next <= node)
            {
                parent[next] = parent[next].min(from);
            }
        }
        let mut path: Vec<usize> =
            std::iter::successors(Some(node), |&node| Some(parent[node]).filter(|&p| p < node))
                .collect();
        path.reverse();
        path
    }

    /// All nodes, each after its successors. The error is an edge that closes a cycle. The dump must be whole.
    pub fn ends_first(&self) -> Result<Vec<usize>, (usize, usize)> {
        let (mut entered, mut done) = (vec![false; self.len()], vec![false; self.len()]);
        let mut order = Vec::with_capacity(self.len());
        let mut stack = Vec::from_iter((self.len() > 0).then(|| (0, self.successors(0))));
        while let Some((node, rest)) = stack.last_mut() {
            let node = *node;
            entered[node] = true;
            match rest.next() {
                Some(next) if !entered[next] => stack.push((next, self.successors(next))),
                Some(next) if !done[next] => return Err((node, next)),
                Some(_) => {}
                None => {
                    done[node] = true;
                    order.push(node);
                    stack.pop();
                }
            }
        }
        Ok(order)
    }
}
