//! Tells a use of the student's own `sort` from a use of the library's. No types are worked out, so
//! a name is the student's only where the text shows that it is.

use crate::language::syntax::{
    Binding, Grammar, Lookup, OwnCode, Parsed, Scope, Sort, around, bindings, children,
    function_around,
};
use std::collections::{HashMap, HashSet};
use std::ptr;
use tree_sitter::Node;

/// What a method calls the object that it belongs to.
const ITSELF: [&str; 5] = ["self", "this", "Self", "cls", "super"];

/// Further definitions of one name are not looked at, which bounds the work on a hostile file.
const MAX_DEFINITIONS: usize = 100;

/// All that the covered files give a name to.
pub struct OwnNames<'a> {
    grammar: &'a dyn Grammar,
    code: &'a OwnCode<'a>,
    by_name: HashMap<&'a str, Vec<Definition<'a>>>,
    /// For each file, the words of the statements with which it imports from the student's modules.
    imported: Vec<(&'a Parsed, HashSet<&'a str>)>,
}

struct Definition<'a> {
    file: &'a Parsed,
    binding: Binding<'a>,
}

/// One word of the code.
struct Use<'a> {
    file: &'a Parsed,
    token: Node<'a>,
    /// The `.`, `->` or `::` before it.
    separator: Option<Node<'a>>,
    /// Those that it is called with, if it is called.
    arguments: Option<Node<'a>>,
}

impl<'a> OwnNames<'a> {
    pub fn of(
        grammar: &'a dyn Grammar,
        code: &'a OwnCode<'a>,
        files: impl IntoIterator<Item = &'a Parsed>,
    ) -> OwnNames<'a> {
        let mut names = OwnNames {
            grammar,
            code,
            by_name: HashMap::new(),
            imported: Vec::new(),
        };

        for file in files {
            for binding in bindings(grammar, file) {
                let definitions = names.by_name.entry(binding.name).or_default();
                if definitions.len() < MAX_DEFINITIONS {
                    definitions.push(Definition { file, binding });
                }
            }
            names
                .imported
                .push((file, names.words_of_own_imports(file)));
        }
        names
    }

    fn words_of_own_imports(&self, file: &'a Parsed) -> HashSet<&'a str> {
        let mut words = HashSet::new();
        for node in file.nodes() {
            if matches!(node.kind(), "import_from_statement" | "use_declaration")
                && !self.is_librarys_import(file, node)
            {
                words.extend(file.tokens(node, |_| false));
            }
        }
        words
    }

    /// Whether `name`, which `token` is or holds, stands for something of the student's.
    pub fn is_own(&self, file: &Parsed, token: Node, name: &str) -> bool {
        // The language itself gives these their meaning, whoever defines them.
        if name == "main" || name.starts_with("__") {
            return false;
        }

        let definitions = self.named(name);
        if file.text_of(token) != name {
            return is_own_in_macro(file.text_of(token), name, definitions);
        }
        if definitions.iter().any(|it| it.is_made_by(file, token)) {
            return true;
        }
        if definitions.is_empty() || around(token).any(|it| self.is_librarys_import(file, it)) {
            return false;
        }

        let word = Use::of(file, token);
        if let Some(function) = word.function_of_keyword() {
            return self.named(function).iter().any(Definition::is_callable);
        }
        definitions.iter().any(|definition| match word.separator {
            Some(separator) => self.is_member(&word, separator, definition),
            None => self.is_in_sight(&word, definition) && self.fits(&word, definition),
        })
    }

    fn named(&self, name: &str) -> &[Definition<'a>] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    fn is_librarys_import(&self, file: &Parsed, node: Node) -> bool {
        let mut imports = self.grammar.imports(file, node).into_iter();
        imports.any(|import| !self.grammar.is_own_import(&import, self.code))
    }

    /// Whether a word after a `.`, `->` or `::` is this definition.
    fn is_member(&self, word: &Use, separator: Node, definition: &Definition) -> bool {
        let receiver = separator.prev_named_sibling();
        let Some(receiver) = receiver.and_then(|it| last_name(word.file, it)) else {
            return matches!(definition.binding.scope, Scope::File | Scope::Type(_));
        };

        match definition.binding.scope {
            Scope::Function(_) => false,
            Scope::File => {
                let mut holders = self.named(receiver).iter();
                ["crate", "super"].contains(&receiver)
                    || self.code.has_module(receiver)
                    || holders.any(|it| it.binding.sort == Sort::Namespace)
            }
            Scope::Type(owner) => {
                let is_field = word.arguments.is_none()
                    && separator.kind() != "::"
                    && !definition.is_callable();
                // After `List<Node> xs`, `xs.` reaches the list, and `xs[0].` or `xs->` a node.
                let text_before = &word.file.text[..separator.start_byte()];
                let is_element = separator.kind() == "->" || text_before.ends_with(']');
                let mut variables = self.named(receiver).iter();
                is_field
                    || receiver == owner
                    || ITSELF.contains(&receiver)
                    || variables.any(|variable| variable.is_declared_with(owner, is_element))
            }
        }
    }

    /// Whether a word without a qualifier can reach this definition from where it stands.
    fn is_in_sight(&self, word: &Use, definition: &Definition) -> bool {
        let binding = &definition.binding;
        let is_same_file = ptr::eq(word.file, definition.file);
        let is_across_files = self.grammar.lookup() == Lookup::AcrossFiles;

        match binding.scope {
            Scope::Function(function) => {
                // A parameter's default is worked out before the parameter exists.
                let is_its_default = binding.site.kind().contains("default_parameter")
                    && is_within(word.token, binding.site);
                is_same_file && is_within(word.token, function) && !is_its_default
            }
            Scope::Type(_) => is_across_files,
            Scope::File if binding.sort == Sort::Prototype => false,
            Scope::File if is_same_file => {
                // At the top of a script, the library's is meant until the statement is done.
                is_across_files
                    || function_around(word.token).is_some()
                    || is_given_before(binding, word.token)
            }
            Scope::File => is_across_files || self.is_imported(word),
        }
    }

    /// Whether the word's file takes it, or everything, from one of the student's modules.
    fn is_imported(&self, word: &Use) -> bool {
        let name = word.file.text_of(word.token);
        self.imported.iter().any(|(file, words)| {
            ptr::eq(*file, word.file) && (words.contains(name) || words.contains("*"))
        })
    }

    /// Whether the definition is of a sort that can be used as the word is.
    fn fits(&self, word: &Use, definition: &Definition) -> bool {
        let sort = definition.binding.sort;
        let Some(arguments) = word.arguments else {
            let is_type = word.token.kind() == "type_identifier";
            return !is_type || matches!(sort, Sort::Type | Sort::Macro | Sort::Parameter);
        };

        match sort {
            Sort::Function | Sort::Prototype if self.grammar.lookup() == Lookup::AcrossFiles => {
                let mut overloads = self.named(definition.binding.name).iter();
                overloads.any(|overload| overload.takes(word.file, arguments))
            }
            _ => definition.is_callable(),
        }
    }
}

/// The body of a C macro is not parsed, so only a qualifier shows that a name there is another's.
fn is_own_in_macro(body: &str, name: &str, definitions: &[Definition]) -> bool {
    let is_qualified = body.contains(&format!("::{name}")) || body.contains(&format!(".{name}("));
    let mut definitions = definitions.iter();
    !is_qualified && definitions.any(|it| it.binding.sort != Sort::Prototype)
}

fn is_within(inner: Node, outer: Node) -> bool {
    outer.byte_range().contains(&inner.start_byte())
}

fn is_given_before(binding: &Binding, word: Node) -> bool {
    let is_in_its_value = binding.site.kind() == "assignment" && is_within(word, binding.site);
    binding.token.start_byte() < word.start_byte() && !is_in_its_value
}

/// The word that an expression ends in, less its arguments: `left` in `node.left`, and `Stack` in
/// `new Stack<T>(4)`.
fn last_name<'a>(file: &'a Parsed, expression: Node<'a>) -> Option<&'a str> {
    let tokens = file.tokens(expression, |node| node.kind().contains("argument"));
    let mut words = tokens.into_iter().rev();
    words.find(|word| word.starts_with(|c: char| c.is_alphabetic() || c == '_'))
}

impl<'a> Use<'a> {
    fn of(file: &'a Parsed, token: Node<'a>) -> Use<'a> {
        // The word with its template arguments, if it has any.
        let mut whole = token;
        if let Some(parent) = token.parent()
            && parent.kind().starts_with("template_")
            && parent.child(0) == Some(token)
        {
            whole = parent;
        }

        let before = whole.prev_sibling();
        let separator = before.filter(|sign| matches!(sign.kind(), "." | "->" | "::"));

        // In Java the arguments follow the word. Elsewhere they follow the path that it ends.
        let mut callees = std::iter::once(whole).chain(around(whole));
        let callee = callees.find(|node| node.next_sibling().is_some());
        let after = callee.and_then(|callee| callee.next_sibling());
        let arguments = after.filter(|node| {
            matches!(
                node.kind(),
                "argument_list" | "arguments" | "generator_expression"
            )
        });

        Use {
            file,
            token,
            separator,
            arguments,
        }
    }

    /// `f`, if this is the keyword in `f(keyword=1)`.
    fn function_of_keyword(&self) -> Option<&'a str> {
        let argument = self.token.parent()?;
        if argument.kind() != "keyword_argument" || argument.child(0) != Some(self.token) {
            return None;
        }
        last_name(self.file, argument.parent()?.prev_sibling()?)
    }
}

impl Definition<'_> {
    fn is_made_by(&self, file: &Parsed, token: Node) -> bool {
        ptr::eq(file, self.file) && self.binding.token == token && !self.is_of_something_elsewhere()
    }

    /// Inside a function, `vector<int> sort(n);` parses as a prototype too.
    fn is_of_something_elsewhere(&self) -> bool {
        match (self.binding.sort, self.binding.scope) {
            (Sort::Prototype, Scope::File) => true,
            (Sort::Prototype, Scope::Function(_)) => {
                let parameters = self.binding.token.next_sibling().into_iter();
                let mut parts = parameters.flat_map(|list| self.file.walk(list, |_| false));
                parts.any(|part| part.kind() == "primitive_type")
            }
            _ => false,
        }
    }

    fn is_callable(&self) -> bool {
        match self.binding.sort {
            Sort::Function | Sort::Prototype | Sort::Type | Sort::Macro | Sort::Parameter => true,
            Sort::Namespace => false,
            Sort::Variable | Sort::Attribute => {
                let mut parts = self.file.walk(self.declaration(), is_body_or_arguments);
                parts.any(|it| it.kind().starts_with("lambda") || it.kind().starts_with("closure"))
            }
        }
    }

    /// Whether its type, or the value that it is given, is of the class `owner`. With `or_holds`,
    /// it may be a container of that.
    fn is_declared_with(&self, owner: &str, or_holds: bool) -> bool {
        let words = self.file.tokens(self.declaration(), |node| {
            let is_of_container =
                matches!(node.kind(), "type_arguments" | "template_argument_list");
            is_body_or_arguments(node) || (is_of_container && !or_holds)
        });
        words.contains(&owner)
    }

    /// The node that holds its type and its value.
    fn declaration(&self) -> Node<'_> {
        let site = self.binding.site;
        let is_only_a_part = site == self.binding.token || site.kind() == "variable_declarator";
        match site.parent() {
            Some(parent) if is_only_a_part => parent,
            _ => site,
        }
    }

    /// Whether this function can be the one that is called with these arguments.
    fn takes(&self, file: &Parsed, arguments: Node) -> bool {
        let site = self.binding.site;
        let mut parts = self.file.walk(site, is_body_or_arguments);
        let Some(parameters) =
            parts.find(|part| matches!(part.kind(), "parameter_list" | "formal_parameters"))
        else {
            return false;
        };

        let (listed, given) = (self.file.compact(parameters), items_of(arguments));
        let is_generic = around(site).any(|outer| outer.kind() == "template_declaration");
        let is_given_an_iterator = given
            .first()
            .is_some_and(|first| file.compact(*first).ends_with(".begin()"));
        if is_given_an_iterator && !is_generic && listed.contains(['*', '[']) {
            return false;
        }

        let has_fixed_count = !listed.contains('=') && !listed.contains("...");
        let count = if listed == "(void)" {
            0
        } else {
            items_of(parameters).len()
        };
        !has_fixed_count || count == given.len()
    }
}

fn items_of(list: Node) -> Vec<Node> {
    let mut items = children(list);
    items.retain(|item| item.is_named() && !item.kind().contains("comment"));
    items
}

fn is_body_or_arguments(node: Node) -> bool {
    matches!(
        node.kind(),
        "block" | "compound_statement" | "argument_list" | "arguments" | "list"
    )
}
