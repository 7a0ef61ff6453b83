//! A graph as a probe reports it: a row per node in breadth-first order, `+VALUE⇥SUCCESSORS⇥TAGS`.

use super::transcript::unescape;
use crate::results::Counted;
use std::cell::LazyCell;
use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};

/// Node 0 is the start. A successor past the last row is in a part of the graph that was cut off.
pub struct Dump<'a> {
    /// Each node's value, as it was sent.
    pub labels: Vec<&'a [u8]>,
    tags: Vec<&'a [u8]>,
    /// Where each node's successors begin in `edges`, and last where the final node's end.
    first_edge: Vec<usize>,
    edges: Vec<u32>,
}

/// An edge that leads back to a node on the way to it.
pub struct Cycle {
    pub from: usize,
    pub back_to: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    NotYet,
    Entered,
    Done,
}

impl<'a> Dump<'a> {
    /// The most nodes that a probe is asked for.
    pub const MAX_NODES: usize = 2_100_000;
    /// Stands for a null successor.
    pub const NULL: usize = u32::MAX as usize;
    /// Stands for the twin of a node that has none.
    pub const NO_TWIN: usize = usize::MAX;

    pub fn parse(rows: &'a [u8]) -> Dump<'a> {
        let mut dump = Dump {
            labels: Vec::new(),
            tags: Vec::new(),
            first_edge: vec![0],
            edges: Vec::new(),
        };
        let rows = rows.split(|&byte| byte == b'\n');
        for row in rows
            .filter_map(|row| row.strip_prefix(b"+"))
            .take(Dump::MAX_NODES)
        {
            dump.add_node(row);
        }
        dump
    }

    fn add_node(&mut self, row: &'a [u8]) {
        let mut fields = row.split(|&byte| byte == b'\t');
        self.labels.push(fields.next().unwrap_or_default());

        for word in fields
            .next()
            .unwrap_or_default()
            .split(|&byte| byte == b' ')
        {
            if !word.is_empty() {
                self.edges.push(number(word).unwrap_or(Dump::NULL as u32));
            }
        }
        self.first_edge.push(self.edges.len());

        self.tags.push(fields.next().unwrap_or_default());
    }

    pub fn len(&self) -> usize {
        self.labels.len()
    }

    /// A node's value, as the probe meant it.
    pub fn value(&self, node: usize) -> String {
        String::from_utf8_lossy(&unescape(self.labels[node])).into_owned()
    }

    pub fn successors(&self, node: usize) -> impl ExactSizeIterator<Item = usize> + Clone {
        let edges = &self.edges[self.first_edge[node]..self.first_edge[node + 1]];
        edges.iter().map(|&next| next as usize)
    }

    pub fn is_end(&self, node: usize) -> bool {
        self.successors(node).len() == 0
    }

    pub fn has_tag(&self, node: usize, tag: &str) -> bool {
        let mut tags = self.tags[node].split(|&byte| byte == b' ');
        tags.any(|own| own == tag.as_bytes())
    }

    /// Whether every successor has a row.
    pub fn is_whole(&self) -> bool {
        self.edges.iter().all(|&next| (next as usize) < self.len())
    }

    pub fn count(&self, what: Counted) -> usize {
        match what {
            Counted::Nodes => self.len(),
            Counted::Edges => self.edges.len(),
            Counted::Ends => (0..self.len()).filter(|&node| self.is_end(node)).count(),
        }
    }

    fn by_label(&self) -> HashMap<&'a [u8], u32> {
        self.labels.iter().copied().zip(0..).collect()
    }

    /// Whether no value stands twice.
    pub fn is_unique(&self) -> bool {
        // On a large graph, sorting hashes is far quicker than a table, which settles only a tie.
        let hasher = RandomState::new();
        let mut hashes: Vec<u64> = self
            .labels
            .iter()
            .map(|label| hasher.hash_one(label))
            .collect();
        hashes.sort_unstable();
        hashes.windows(2).all(|pair| pair[0] != pair[1]) || self.by_label().len() == self.len()
    }

    /// For each node, the node of `other` that has its value, or [`Dump::NO_TWIN`].
    ///
    /// In a right graph that is among the successors of its parent's twin. So a table of all values
    /// is made only when it is not.
    pub fn twins_in(&self, other: &Dump) -> Vec<usize> {
        const NEARBY: usize = 64;
        let table = LazyCell::new(|| other.by_label());
        let mut twins = vec![Dump::NO_TWIN; self.len()];

        for (node, label) in self.labels.iter().enumerate() {
            if twins[node] == Dump::NO_TWIN {
                if other.labels.get(node) == Some(label) {
                    twins[node] = node;
                } else if let Some(&twin) = table.get(label) {
                    twins[node] = twin as usize;
                } else {
                    continue;
                }
            }

            for next in self.successors(node) {
                if node < next && twins.get(next) == Some(&Dump::NO_TWIN) {
                    let mut nearby = other.successors(twins[node]).take(NEARBY);
                    let twin =
                        nearby.find(|&own| other.labels.get(own) == Some(&self.labels[next]));
                    twins[next] = twin.unwrap_or(Dump::NO_TWIN);
                }
            }
        }
        twins
    }

    /// A shortest path from the start, which is the way that the probe found the node.
    pub fn path_to(&self, node: usize) -> Vec<usize> {
        let mut parents: Vec<Option<usize>> = vec![None; node + 1];
        for from in 0..node {
            for next in self.successors(from) {
                if from < next && next <= node {
                    parents[next].get_or_insert(from);
                }
            }
        }

        let way_back = std::iter::successors(Some(node), |&child| parents[child]);
        let mut path: Vec<usize> = way_back.collect();
        path.reverse();
        path
    }

    /// All nodes, each after its successors. The dump must be whole.
    pub fn ends_first(&self) -> Result<Vec<usize>, Cycle> {
        let mut visits = vec![Visit::NotYet; self.len()];
        let mut order = Vec::with_capacity(self.len());
        let mut way = Vec::new();
        if self.len() > 0 {
            way.push((0, self.successors(0)));
        }

        while let Some((node, untried)) = way.last_mut() {
            let node = *node;
            visits[node] = Visit::Entered;
            let Some(next) = untried.next() else {
                visits[node] = Visit::Done;
                order.push(node);
                way.pop();
                continue;
            };
            match visits[next] {
                Visit::NotYet => way.push((next, self.successors(next))),
                Visit::Entered => {
                    return Err(Cycle {
                        from: node,
                        back_to: next,
                    });
                }
                Visit::Done => {}
            }
        }
        Ok(order)
    }
}

fn number(digits: &[u8]) -> Option<u32> {
    std::str::from_utf8(digits).ok()?.parse().ok()
}
