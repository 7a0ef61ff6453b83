//! Source text with its syntax tree.

use std::ops::ControlFlow;
use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

/// Sources past this size are not parsed.
pub const MAX_BYTES: usize = 1 << 20;

/// Finding a node's parent takes time in proportion to its depth.
const MAX_DEPTH: usize = 1000;

/// The parser reports progress every hundred steps. Unlike a time, a count of these bounds hostile
/// input the same way on every machine.
const MAX_PROGRESS_REPORTS: u32 = 100_000;

pub struct Parsed {
    pub text: String,
    tree: Tree,
}

impl Parsed {
    /// `None` if the text is too large or too tangled.
    pub fn new(language: &tree_sitter::Language, text: String) -> Option<Parsed> {
        if text.len() > MAX_BYTES {
            return None;
        }
        let mut parser = Parser::new();
        parser.set_language(language).ok()?;

        let mut reports = 0;
        let mut on_progress = |_: &ParseState| {
            reports += 1;
            if reports > MAX_PROGRESS_REPORTS {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let tree = parser.parse_with_options(
            &mut |at, _| text.as_bytes().get(at..).unwrap_or_default(),
            None,
            Some(ParseOptions::new().progress_callback(&mut on_progress)),
        )?;

        is_shallow(&tree).then_some(Parsed { text, tree })
    }

    pub fn root(&self) -> Node<'_> {
        self.tree.root_node()
    }

    pub fn text_of(&self, node: Node) -> &str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    /// The text of a node's child that the grammar calls `name`.
    pub fn field(&self, node: Node, name: &str) -> Option<&str> {
        node.child_by_field_name(name)
            .map(|child| self.text_of(child))
    }

    /// `top` and all below it, in the order of the text. It leaves out comments, `#if 0` blocks,
    /// and each node that `skip` picks with all that is below that.
    pub fn walk<'a>(
        &'a self,
        top: Node<'a>,
        skip: impl Fn(Node) -> bool + 'a,
    ) -> impl Iterator<Item = Node<'a>> {
        let mut pending = vec![top];
        std::iter::from_fn(move || {
            while let Some(node) = pending.pop() {
                if !node.kind().contains("comment") && !skip(node) {
                    pending.extend(self.live_children(node).into_iter().rev());
                    return Some(node);
                }
            }
            None
        })
    }

    /// A node's children, less a branch that `#if 0` or `#if 1` keeps from the compiler.
    fn live_children<'a>(&self, node: Node<'a>) -> Vec<Node<'a>> {
        let mut live = children(node);
        if node.kind() == "preproc_if" {
            let otherwise = node.child_by_field_name("alternative");
            match self.field(node, "condition") {
                Some("0") => live.retain(|child| Some(*child) == otherwise),
                Some("1") => live.retain(|child| Some(*child) != otherwise),
                _ => {}
            }
        }
        live
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.walk(self.root(), |_| false)
    }

    /// The text of each token under `top`, less those that [`Parsed::walk`] leaves out.
    pub fn tokens<'a>(&'a self, top: Node<'a>, skip: impl Fn(Node) -> bool + 'a) -> Vec<&'a str> {
        let leaves = self.walk(top, skip).filter(|node| node.child_count() == 0);
        leaves.map(|node| self.text_of(node)).collect()
    }

    /// A node's text without the spaces and comments in it.
    pub fn compact(&self, node: Node) -> String {
        self.tokens(node, |_| false).concat()
    }
}

fn is_shallow(tree: &Tree) -> bool {
    let mut cursor = tree.walk();
    let mut depth = 0;
    while depth <= MAX_DEPTH {
        if cursor.goto_first_child() {
            depth += 1;
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return true;
            }
            depth -= 1;
        }
    }
    false
}

pub fn children(node: Node) -> Vec<Node> {
    node.children(&mut node.walk()).collect()
}

/// The line on which a node starts, from 1.
pub fn line(node: Node) -> u32 {
    node.start_position().row as u32 + 1
}
