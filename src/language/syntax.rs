//! Source text → a syntax tree, for the languages that have a built-in toolchain.

use std::ops::ControlFlow;
use tree_sitter::{Node, ParseOptions, Parser, Tree};

/// Sources past this size are not parsed.
pub const MAX_BYTES: usize = 1 << 20;

/// Finding a node's parent takes time in proportion to its depth.
const MAX_DEPTH: usize = 1000;

/// The parser reports progress every hundred steps. A count bounds hostile input the same way on every machine.
const MAX_PROGRESS_REPORTS: u32 = 100_000;

pub fn grammar(language: &str) -> Option<tree_sitter::Language> {
    Some(match language {
        "c" => tree_sitter_c::LANGUAGE.into(),
        "cpp" => tree_sitter_cpp::LANGUAGE.into(),
        "rust" => tree_sitter_rust::LANGUAGE.into(),
        "python" => tree_sitter_python::LANGUAGE.into(),
        "java" => tree_sitter_java::LANGUAGE.into(),
        _ => return None,
    })
}

pub struct Parsed {
    pub text: String,
    tree: Tree,
}

impl Parsed {
    /// `None` if the language has no grammar, or the text is too large or too tangled.
    pub fn new(language: &str, text: String) -> Option<Parsed> {
        let mut parser = Parser::new();
        parser
            .set_language(&grammar(language).filter(|_| text.len() <= MAX_BYTES)?)
            .ok()?;
        let mut reports = 0;
        let mut progress = |_: &_| {
            reports += 1;
            if reports > MAX_PROGRESS_REPORTS {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let options = ParseOptions::new().progress_callback(&mut progress);
        let tree = parser.parse_with_options(
            &mut |at, _| text.as_bytes().get(at..).unwrap_or_default(),
            None,
            Some(options),
        )?;
        is_shallow(&tree).then_some(Parsed { text, tree })
    }

    pub fn root(&self) -> Node<'_> {
        self.tree.root_node()
    }

    pub fn of(&self, node: Node) -> &str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    pub fn field(&self, node: Node, name: &str) -> Option<&str> {
        node.child_by_field_name(name).map(|child| self.of(child))
    }

    /// `top` and all below it in the order of the text, less comments, `#if 0` blocks and what `skip` picks.
    pub fn walk<'a>(
        &'a self,
        top: Node<'a>,
        skip: impl Fn(Node) -> bool + 'a,
    ) -> impl Iterator<Item = Node<'a>> {
        let mut pending = vec![top];
        std::iter::from_fn(move || {
            let node = std::iter::from_fn(|| pending.pop())
                .find(|node| !node.kind().contains("comment") && !skip(*node))?;
            let otherwise = node.child_by_field_name("alternative");
            match (node.kind() == "preproc_if")
                .then(|| self.field(node, "condition"))
                .flatten()
            {
                Some("0") => pending.extend(otherwise),
                Some("1") => pending.extend(
                    children(node)
                        .into_iter()
                        .rev()
                        .filter(|part| Some(*part) != otherwise),
                ),
                _ => pending.extend(children(node).into_iter().rev()),
            }
            Some(node)
        })
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.walk(self.root(), |_| false)
    }

    /// The text of each token under `top`.
    pub fn tokens<'a>(&'a self, top: Node<'a>, skip: impl Fn(Node) -> bool + 'a) -> Vec<&'a str> {
        self.walk(top, skip)
            .filter(|node| node.child_count() == 0)
            .map(|node| self.of(node))
            .collect()
    }
}

fn is_shallow(tree: &Tree) -> bool {
    let (mut cursor, mut depth) = (tree.walk(), 0);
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

pub fn line(node: Node) -> u32 {
    node.start_position().row as u32 + 1
}
