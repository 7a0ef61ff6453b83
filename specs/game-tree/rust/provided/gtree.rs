//! Provided by the course: a general tree. The grader uses its own copy.

use std::fmt::Display;
use std::io::{self, Write};

/// A value and its children.
pub struct Tree<E> {
    pub data: E,
    pub children: Vec<Tree<E>>,
}

impl<E> Tree<E> {
    /// A tree of one node.
    pub fn new(data: E) -> Self {
        Tree {
            data,
            children: Vec::new(),
        }
    }

    /// The number of nodes.
    pub fn size(&self) -> usize {
        1 + self.children.iter().map(Tree::size).sum::<usize>()
    }
}

impl<E: Display> Tree<E> {
    /// Writes a node and then its children, with single spaces between and nothing after.
    pub fn write_preorder(&self, out: &mut impl Write) -> io::Result<()> {
        write!(out, "{}", self.data)?;
        self.children
            .iter()
            .try_for_each(|child| out.write_all(b" ").and_then(|()| child.write_preorder(out)))
    }

    /// Writes a node's children and then the node, with single spaces between and nothing after.
    pub fn write_postorder(&self, out: &mut impl Write) -> io::Result<()> {
        self.children.iter().try_for_each(|child| {
            child
                .write_postorder(out)
                .and_then(|()| out.write_all(b" "))
        })?;
        write!(out, "{}", self.data)
    }
}
