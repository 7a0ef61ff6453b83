//! Turns a source into the tokens that a disguise leaves alone. Layout, brackets, modifiers and
//! imports go, and the names that the student chose are known as such.

use crate::language::syntax::{Grammar, Parsed, Sort};
use std::collections::HashSet;
use std::ops::Range;
use tree_sitter::{Node, TreeCursor};

#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    /// A keyword, an operator or a number.
    Plain,
    Name,
    /// A name after a dot or an arrow.
    Member,
    Text,
}

pub struct Token<'a> {
    pub class: Class,
    pub text: &'a str,
    /// From 1.
    pub line: u32,
    /// The byte at which it starts.
    start: usize,
    /// The place of the piece that it belongs to.
    pub piece: usize,
    /// That of the function around it, or 0.
    pub function: usize,
}

/// Code that is compared by itself, so that its place among the others does not matter.
pub enum Piece<'a> {
    /// All that is in no other piece.
    Rest,
    Function {
        name: Option<&'a str>,
    },
    /// A branch or a loop whose condition is a constant, or an `#ifdef` in a function.
    Unreached,
}

/// The tokens of a branch or a loop that has no `else`.
pub struct Guard {
    pub whole: Range<usize>,
    pub condition: Range<usize>,
}

#[derive(Default)]
pub struct Tokens<'a> {
    pub all: Vec<Token<'a>>,
    pub pieces: Vec<Piece<'a>>,
    /// The tokens of each declaration and each assignment, with the name that it sets.
    pub settings: Vec<(&'a str, Range<usize>)>,
    /// Those of each other statement, with its first word, which may be a function that it calls.
    pub calls: Vec<(&'a str, Range<usize>)>,
    pub guards: Vec<Guard>,
    pub empty_functions: HashSet<&'a str>,
    pub comments: Vec<&'a str>,
    /// The names that are given inside functions, each with its function's place.
    pub locals: HashSet<(usize, &'a str)>,
    /// All the other names that the source gives.
    pub globals: HashSet<&'a str>,
}

/// What a kind of node is here. The grammars name most kinds alike.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Comment,
    Skipped,
    Dot,
    Text,
    Name,
    Function,
    Branch,
    IfDefined,
    Statement,
    Other,
}

fn role_of(node: Node) -> Role {
    match node.kind() {
        "comment" | "line_comment" | "block_comment" => Role::Comment,
        "{"
        | "}"
        | "("
        | ")"
        | ";"
        | ","
        | ":"
        | "\n"
        | "line_continuation"
        | "pass_statement"
        | "modifiers"
        | "visibility_modifier"
        | "access_specifier"
        | "storage_class_specifier"
        | "type_qualifier"
        | "mutable_specifier"
        | "attribute_item"
        | "inner_attribute_item"
        | "preproc_include"
        | "import_declaration"
        | "package_declaration"
        | "import_statement"
        | "import_from_statement"
        | "use_declaration"
        | "using_declaration" => Role::Skipped,
        "preproc_ifdef" => Role::IfDefined,
        "." | "->" => Role::Dot,
        "string" | "string_literal" | "raw_string_literal" | "char_literal"
        | "character_literal" => Role::Text,
        "function_definition"
        | "function_item"
        | "method_declaration"
        | "constructor_declaration" => Role::Function,
        "if_statement" | "while_statement" | "if_expression" | "while_expression"
        | "preproc_if" => Role::Branch,
        "declaration"
        | "local_variable_declaration"
        | "let_declaration"
        | "expression_statement" => Role::Statement,
        kind if kind.ends_with("identifier") && node.child_count() == 0 => Role::Name,
        _ => Role::Other,
    }
}

impl<'a> Tokens<'a> {
    pub fn of(grammar: &dyn Grammar, parsed: &'a Parsed) -> Tokens<'a> {
        let mut reader = Reader {
            grammar,
            parsed,
            tokens: Tokens {
                pieces: vec![Piece::Rest],
                ..Tokens::default()
            },
            piece: 0,
            function: 0,
            follows_a_dot: false,
            variables: Vec::new(),
            roles: Vec::new(),
        };
        reader.read(&mut parsed.root().walk());
        reader.tokens
    }
}

struct Reader<'a, 'g> {
    grammar: &'g dyn Grammar,
    parsed: &'a Parsed,
    tokens: Tokens<'a>,
    piece: usize,
    function: usize,
    follows_a_dot: bool,
    /// Those that have been declared so far, in order.
    variables: Vec<&'a str>,
    /// By the number of a kind of node, since comparing names takes most of the time.
    roles: Vec<Option<Role>>,
}

impl<'a> Reader<'a, '_> {
    /// A tree that was parsed is shallow enough for this recursion.
    fn read(&mut self, cursor: &mut TreeCursor<'a>) {
        let node = cursor.node();
        let (outer_piece, outer_function) = (self.piece, self.function);
        let (first_token, first_variable) = (self.tokens.all.len(), self.variables.len());

        let role = self.role(node);
        match role {
            Role::Comment => return self.tokens.comments.push(self.parsed.text_of(node)),
            Role::Skipped => return,
            Role::Dot => return self.follows_a_dot = true,
            Role::Text => return self.add(Class::Text, node),
            Role::Name if self.follows_a_dot => return self.add(Class::Member, node),
            Role::Name => return self.add_name(node),
            Role::Function if self.function == 0 => {
                self.begin(Piece::Function { name: None });
                self.function = self.piece;
            }
            Role::Branch if self.is_unreached(node) => self.begin(Piece::Unreached),
            Role::IfDefined if self.function != 0 => self.begin(Piece::Unreached),
            _ if node.child_count() == 0 => return self.add(Class::Plain, node),
            _ => {}
        }

        self.note_names(node);
        if cursor.goto_first_child() {
            self.read(cursor);
            while cursor.goto_next_sibling() {
                self.read(cursor);
            }
            cursor.goto_parent();
        }
        match role {
            Role::Statement => self.end_statement(first_token, first_variable),
            Role::Branch => self.end_branch(node, first_token),
            Role::Function => self.end_function(node),
            _ => {}
        }
        (self.piece, self.function) = (outer_piece, outer_function);
    }

    fn role(&mut self, node: Node) -> Role {
        let kind = usize::from(node.kind_id());
        if node.is_error() {
            return Role::Other;
        }
        if self.roles.len() <= kind {
            self.roles.resize(kind + 1, None);
        }
        *self.roles[kind].get_or_insert_with(|| role_of(node))
    }

    fn add(&mut self, class: Class, node: Node) {
        self.follows_a_dot = false;
        self.tokens.all.push(Token {
            class,
            text: self.parsed.text_of(node),
            line: node.start_position().row as u32 + 1,
            start: node.start_byte(),
            piece: self.piece,
            function: self.function,
        });
    }

    /// In a pattern, the name's own node is what gives it. To ask that is slow.
    fn add_name(&mut self, node: Node<'a>) {
        if !self
            .tokens
            .locals
            .contains(&(self.function, self.parsed.text_of(node)))
        {
            self.note_names(node);
        }
        self.add(Class::Name, node);
    }

    fn begin(&mut self, piece: Piece<'a>) {
        self.piece = self.tokens.pieces.len();
        self.tokens.pieces.push(piece);
    }

    fn is_unreached(&self, branch: Node) -> bool {
        const ALWAYS: [&str; 3] = ["1", "true", "True"];
        let condition = self.parsed.field(branch, "condition").unwrap_or_default();
        let condition = condition.trim_matches(['(', ')', ' ']);

        let mut words = condition.split(|c: char| !c.is_alphanumeric() && c != '_');
        let is_constant = words.all(|word| {
            word.bytes().all(|it| it.is_ascii_digit()) || word.eq_ignore_ascii_case("false")
        });
        is_constant
            && !ALWAYS.contains(&condition)
            && branch.child_by_field_name("alternative").is_none()
    }

    fn note_names(&mut self, node: Node<'a>) {
        for named in self.grammar.named_by(self.parsed, node) {
            let name = self.parsed.text_of(named.token);
            if named.sort == Sort::Variable {
                self.variables.push(name);
            }
            if let (Sort::Function, Piece::Function { name: own }) =
                (named.sort, &mut self.tokens.pieces[self.function])
            {
                own.get_or_insert(name);
            }

            if self.function != 0 && matches!(named.sort, Sort::Variable | Sort::Parameter) {
                self.tokens.locals.insert((self.function, name));
            } else {
                self.tokens.globals.insert(name);
            }
        }
    }

    fn end_branch(&mut self, branch: Node, first_token: usize) {
        let [condition, otherwise] =
            ["condition", "alternative"].map(|it| branch.child_by_field_name(it));
        if let (Some(condition), None) = (condition, otherwise) {
            let all = &self.tokens.all;
            let end = all.partition_point(|token| token.start < condition.end_byte());
            let (whole, condition) = (first_token..all.len(), first_token..end.max(first_token));
            self.tokens.guards.push(Guard { whole, condition });
        }
    }

    fn end_function(&mut self, function: Node) {
        let last = self.tokens.all.last().map_or(0, |token| token.start);
        let is_empty = function
            .child_by_field_name("body")
            .is_some_and(|it| last < it.start_byte());
        if let (Piece::Function { name: Some(name) }, true) =
            (&self.tokens.pieces[self.function], is_empty)
        {
            self.tokens.empty_functions.insert(name);
        }
    }

    fn end_statement(&mut self, first_token: usize, first_variable: usize) {
        let range = first_token..self.tokens.all.len();
        let set = match (
            &self.variables[first_variable..],
            &self.tokens.all[range.clone()],
        ) {
            // A string that stands alone is Python's kind of comment.
            (_, [only]) if only.class == Class::Text => {
                self.tokens.comments.push(only.text);
                self.tokens.all.pop();
                None
            }
            ([declared], _) => Some(*declared),
            ([], [cast, name]) if ["void", "++", "--"].contains(&cast.text) => Some(name.text),
            ([], [name, sign, ..]) if is_assignment(sign.text) => Some(name.text),
            (_, [first, ..]) => return self.tokens.calls.push((first.text, range)),
            (_, []) => None,
        };
        self.tokens.settings.extend(set.map(|name| (name, range)));
    }
}

fn is_assignment(sign: &str) -> bool {
    [
        "=", "+=", "-=", "*=", "/=", "%=", "^=", "|=", "&=", "++", "--",
    ]
    .contains(&sign)
}
