//! What a language must be able to say about its syntax: for source rules, for mutants, and for
//! telling which of a hand-in's files make its program.

use super::parsed::Parsed;
use super::suspects::Suspects;
use crate::support::text::without_lone_crs;
use std::collections::HashSet;
use tree_sitter::Node;

pub trait Grammar: Sync {
    fn tree_sitter(&self) -> tree_sitter::Language;

    /// `None` if the text is too large or too tangled.
    fn parse(&self, text: String) -> Option<Parsed> {
        Parsed::new(&self.tree_sitter(), without_lone_crs(&text))
    }

    /// The headers, modules or names in them that this very node brings in.
    fn imports(&self, parsed: &Parsed, node: Node) -> Vec<String>;

    /// Whether one of those leads to the student's own code.
    fn is_own_import(&self, import: &str, own: &OwnCode) -> bool;

    /// The other names that this very node gives to what a library has.
    fn aliases(&self, parsed: &Parsed, node: Node) -> Vec<Alias>;

    /// The names that this very node gives to things of the program's own.
    fn named_by<'a>(&self, parsed: &Parsed, node: Node<'a>) -> Vec<Named<'a>>;

    fn lookup(&self) -> Lookup;

    fn start_rule(&self) -> StartRule;

    /// What stands between the names of a type and its member.
    fn member_sign(&self) -> &'static str {
        "::"
    }

    /// Whether the file of this name says that a program starts in it.
    fn has_main(&self, name: &str, parsed: &Parsed) -> bool;

    /// Whether a program that is started at this file would do anything.
    fn can_start(&self, name: &str, parsed: &Parsed) -> bool {
        self.has_main(name, parsed)
    }

    /// Whether this word names a type of the library's, though the grammar cannot tell that it is
    /// a type, as in `std::map<int, int>()`.
    fn is_type_in_expression(&self, _: &Parsed, _: Node) -> bool {
        false
    }

    /// Whether a program must name the types that it uses, so that a rule can limit them.
    fn names_its_types(&self) -> bool {
        true
    }

    /// What this very node adds to a file's interface, unless it is a free function.
    fn declaration<'a>(&self, parsed: &'a Parsed, node: Node<'a>) -> Option<Declaration<'a>>;

    /// How a member is made private, as the end of a sentence.
    fn how_to_make_private(&self) -> &'static str {
        "declare it `private`"
    }

    /// A member of the type `owner`, or a function, in a form that is the same however it is spelt.
    /// `None` if its own declaration makes it private.
    fn signature(&self, parsed: &Parsed, member: Node, owner: &str) -> Option<String>;

    /// The beginners' mistakes that a source may have, of those that the compiler lets pass.
    fn suspects(&self, _: &Parsed) -> Suspects {
        Suspects::default()
    }

    /// The opposite of the `condition` of a `branch`.
    fn negated(&self, branch: Node, condition: &str) -> String;

    /// What can stand in the place of a statement and do nothing, if it can be left out at all.
    fn blank_for(&self, statement: &str) -> Option<&'static str> {
        let can_be_left_out = statement.ends_with(';') && statement != ";";
        can_be_left_out.then_some(";")
    }
}

/// What a name without a qualifier can stand for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lookup {
    /// Only what its own file defines or imports, and never a member.
    ByImport,
    /// What any file defines, a member too. Functions of one name are told apart by arguments.
    AcrossFiles,
}

/// Which of a program's sources it starts at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StartRule {
    FirstSource,
    FirstWithMain,
    /// Only one of them may have a `main`.
    OnlyMain,
}

/// A name that is being given to something.
pub struct Named<'a> {
    pub token: Node<'a>,
    pub sort: Sort,
}

impl<'a> Named<'a> {
    /// The child of `node` that the grammar calls `name`, if it has one.
    pub fn by_field(node: Node<'a>, sort: Sort) -> Vec<Named<'a>> {
        let token = node.child_by_field_name("name");
        Vec::from_iter(token.map(|token| Named { token, sort }))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Function,
    /// A function or a variable that is defined elsewhere.
    Prototype,
    Type,
    Namespace,
    Variable,
    Parameter,
    /// A member that a method makes by assigning to it, as in `self.size = 0`.
    Attribute,
    Macro,
}

/// Another way to spell a path such as `std::sort`.
pub struct Alias {
    /// `None` where all that the path holds can be named without it.
    pub name: Option<String>,
    pub path: Vec<String>,
}

impl Alias {
    /// `path` is written with `.` or `::`. It goes by its last part unless it is `renamed`, and it
    /// may end in `*`.
    pub fn of(path: &str, renamed: Option<&str>) -> Alias {
        let parts = path.split(['.', ':']).filter(|part| !part.is_empty());
        let mut path: Vec<String> = parts.map(String::from).collect();

        if path.pop_if(|last| last == "*").is_some() {
            return Alias { name: None, path };
        }
        let name = renamed.map(String::from).or(path.last().cloned());
        Alias { name, path }
    }
}

/// The files that a rule covers, and the names that they define.
#[derive(Default)]
pub struct OwnCode<'a> {
    pub files: Vec<&'a str>,
    pub names: HashSet<&'a str>,
    /// Those of `names` that are types, or that hold types.
    pub types: HashSet<&'a str>,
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
