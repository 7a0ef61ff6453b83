//! What a language must be able to say about its syntax, for source rules and for mutants.

use super::parsed::Parsed;
use std::collections::HashSet;
use tree_sitter::Node;

pub trait Grammar: Sync {
    fn tree_sitter(&self) -> tree_sitter::Language;

    /// `None` if the text is too large or too tangled.
    fn parse(&self, text: String) -> Option<Parsed> {
        Parsed::new(&self.tree_sitter(), text)
    }

    /// The headers, modules or names in them that this very node brings in.
    fn imports(&self, parsed: &Parsed, node: Node) -> Vec<String>;

    /// Whether one of those leads to the student's own code.
    fn is_own_import(&self, import: &str, own: &OwnCode) -> bool;

    /// Whether a program must name the types that it uses, so that a rule can limit them.
    fn names_its_types(&self) -> bool {
        true
    }

    /// What this very node adds to a file's interface, unless it is a free function.
    fn declaration<'a>(&self, parsed: &'a Parsed, node: Node<'a>) -> Option<Declaration<'a>>;

    /// A member of the type `owner`, or a function, in a form that is the same however it is spelt.
    /// `None` if its own declaration makes it private.
    fn signature(&self, parsed: &Parsed, member: Node, owner: &str) -> Option<String>;

    /// The opposite of the `condition` of a `branch`.
    fn negated(&self, branch: Node, condition: &str) -> String;

    /// What can stand in the place of a statement and do nothing, if it can be left out at all.
    fn blank_for(&self, statement: &str) -> Option<&'static str> {
        let can_be_left_out = statement.ends_with(';') && statement != ";";
        can_be_left_out.then_some(";")
    }
}

/// The files that a rule covers, and the names that they define.
#[derive(Default)]
pub struct OwnCode<'a> {
    pub files: Vec<&'a str>,
    pub names: HashSet<&'a str>,
}

impl OwnCode<'_> {
    /// Whether one of the files, or a folder on the way to one, has this name.
    pub fn has_module(&self, name: &str) -> bool {
        // The last part of each is its extension.
        let mut parts = self
            .files
            .iter()
            .flat_map(|file| file.split(['/', '.']).rev().skip(1));
        parts.any(|part| part == name)
    }
}

pub enum Declaration<'a> {
    /// A type, or some more of its members.
    Type {
        name: &'a str,
        public: Vec<Member<'a>>,
    },
    /// Functions whose signatures are fixed elsewhere, as by a trait.
    Implementation,
}

pub struct Member<'a> {
    pub node: Node<'a>,
    pub signature: String,
}
