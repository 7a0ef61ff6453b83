//! Tells a use of the student's own `sort` from a use of the library's. No types are worked out, so
//! a name is the student's only where the text shows that it is.

use super::heirs::Heirs;
use super::overloads::{self, List};
use crate::language::syntax::{
    Binding, Grammar, Lookup, OwnCode, Parsed, Scope, Sort, around, bindings, function_around,
};
use crate::support::files::base_name;
use std::collections::{HashMap, HashSet};
use std::ptr;
use tree_sitter::Node;

/// What a method calls the object that it belongs to.
const ITSELF: [&str; 4] = ["self", "this", "Self", "cls"];

/// How the names end of C and C++ files that are compiled one by one.
const UNITS: [&str; 4] = [".c", ".cc", ".cpp", ".cxx"];

/// Further definitions of one name are not looked at, which bounds the work on a hostile file.
const MAX_DEFINITIONS: usize = 100;

/// All that the covered files give a name to.
pub struct OwnNames<'a> {
    grammar: &'a dyn Grammar,
    code: &'a OwnCode<'a>,
    by_name: HashMap<&'a str, Vec<Definition<'a>>>,
    /// For each file, the words of the statements with which it imports from the student's modules.
    imported: Vec<(&'a Parsed, HashSet<&'a str>)>,
    heirs: Heirs<'a>,
    /// The C and C++ sources that no other includes.
    units: Vec<&'a Parsed>,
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
        let files = Vec::from_iter(files);
        let mut names = OwnNames {
            grammar,
            code,
            by_name: HashMap::new(),
            imported: Vec::new(),
            heirs: Heirs::default(),
            units: units_among(&files, grammar, code),
        };

        for file in files {
            let globals = declared_global(file);
            for mut binding in bindings(grammar, file) {
                if let Scope::Function(function) = binding.scope
                    && globals.contains(&(function.id(), binding.name))
                {
                    binding.scope = Scope::File;
                }
                names.heirs.add(file, &binding);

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

        // As `size` in the constructor `Stack() : size(0) {}`.
        if token.parent().map(|it| it.kind()) == Some("field_initializer") {
            return true;
        }

        let mut definitions = Vec::from_iter(self.named(name));
        definitions.retain(|it| self.is_compiled_with(it, file, token));
        if file.text_of(token) != name {
            return is_own_in_macro(file, token, name, &definitions);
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

    /// Whether a C or C++ compiler that reads `token` may have read the definition too.
    fn is_compiled_with(&self, definition: &Definition, file: &Parsed, token: Node) -> bool {
        let binding = &definition.binding;
        let is_same_file = ptr::eq(file, definition.file);

        let is_private = binding.sort == Sort::Macro
            || (binding.scope == Scope::File && binding.is_marked(definition.file, "static"));
        if is_private && !is_same_file && self.is_unit(file) && self.is_unit(definition.file) {
            return false;
        }

        !around(binding.site).any(|outer| {
            let holds_both = is_same_file && is_within(token, outer);
            !holds_both && self.is_switched_off_by(outer, definition)
        })
    }

    fn is_unit(&self, file: &Parsed) -> bool {
        self.units.iter().any(|unit| ptr::eq(*unit, file))
    }

    /// Whether `outer` is an `#ifdef` of a name that neither the student nor a compiler defines.
    fn is_switched_off_by(&self, outer: Node, definition: &Definition) -> bool {
        if outer.child(0).map(|it| it.kind()) != Some("#ifdef") {
            return false;
        }
        let switch = definition.file.field(outer, "name").unwrap_or_default();
        let otherwise = outer.child_by_field_name("alternative");

        let is_in_else = otherwise.is_some_and(|it| is_within(definition.binding.site, it));
        !is_in_else && !switch.starts_with('_') && self.named(switch).is_empty()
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
                is_field || self.is_of_class(word, separator, receiver, owner)
            }
        }
    }

    /// Whether what stands before the separator is the class `owner`, an heir, or one of theirs.
    fn is_of_class(&self, word: &Use, separator: Node, receiver: &str, owner: &str) -> bool {
        let family = self.heirs.family_of(owner);
        if receiver == "super" {
            let class = around(word.token).find(|outer| outer.kind().starts_with("class_de"));
            let class = class.and_then(|class| word.file.field(class, "name"));
            return class.is_some_and(|class| family[1..].contains(&class));
        }
        if family.contains(&receiver) || ITSELF.contains(&receiver) {
            return true;
        }

        // After `List<Node> xs`, `xs.` reaches the list, and `xs[0].` or `xs->` a node.
        let text_before = &word.file.text[..separator.start_byte()];
        let is_element = separator.kind() == "->" || text_before.ends_with(']');
        let is_bare = separator.prev_named_sibling().map(|it| it.kind()) == Some("identifier");
        if is_bare && !is_element && self.last_held_a_container(word, receiver) {
            return false;
        }

        let mut variables = self.named(receiver).iter();
        variables.any(|variable| variable.is_declared_with(&family, is_element))
    }

    /// Whether a variable was last made one of the library's containers, in the word's function.
    fn last_held_a_container(&self, word: &Use, variable: &str) -> bool {
        let scope = function_around(word.token).map_or(Scope::File, Scope::Function);
        let last = self.named(variable).iter().rfind(|it| {
            ptr::eq(it.file, word.file)
                && it.binding.scope == scope
                && is_given_before(&it.binding, word.token)
        });
        let Some(last) = last else {
            return false;
        };

        let declaration = last.declaration();
        if let Some(value) = declaration.child_by_field_name("right") {
            let is_made = value.kind() == "call" && last.file.text_of(value).starts_with("list(");
            return is_made || matches!(value.kind(), "list" | "list_comprehension");
        }
        let its_type = last.file.field(declaration, "type").unwrap_or_default();
        let Some((template, _)) = its_type.split_once('<') else {
            return false;
        };
        let name = template.rsplit([':', '.', '&', ' ']).next();
        name.is_some_and(|name| !name.is_empty() && self.named(name).is_empty())
    }

    /// Whether a word without a qualifier can reach this definition from where it stands.
    fn is_in_sight(&self, word: &Use, definition: &Definition) -> bool {
        let binding = &definition.binding;
        let is_same_file = ptr::eq(word.file, definition.file);
        let is_across_files = self.grammar.lookup() == Lookup::AcrossFiles;

        match binding.scope {
            _ if definition.is_of_something_elsewhere() => false,
            Scope::Function(function) => {
                // A parameter's default is worked out before the parameter exists.
                let is_its_default = binding.site.kind().contains("default_parameter")
                    && is_within(word.token, binding.site);
                is_same_file && is_within(word.token, function) && !is_its_default
            }
            Scope::Type(_) => is_across_files,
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
fn is_own_in_macro(file: &Parsed, token: Node, name: &str, definitions: &[&Definition]) -> bool {
    let body = file.text_of(token);
    let is_qualified = body.contains(&format!("::{name}")) || body.contains(&format!(".{name}("));

    !is_qualified
        && definitions.iter().any(|it| {
            // A macro is not expanded inside itself.
            let is_this_macro = it.binding.sort == Sort::Macro
                && ptr::eq(it.file, file)
                && is_within(token, it.binding.site);
            it.binding.sort != Sort::Prototype && !is_this_macro
        })
}

/// `code` names the `files`, in their order.
fn units_among<'a>(files: &[&'a Parsed], grammar: &dyn Grammar, code: &OwnCode) -> Vec<&'a Parsed> {
    let mut included = HashSet::new();
    for file in files {
        for import in file.nodes().flat_map(|node| grammar.imports(file, node)) {
            included.insert(base_name(&import).to_owned());
        }
    }

    let mut units = Vec::new();
    for (name, file) in code.files.iter().zip(files) {
        if UNITS.iter().any(|end| name.ends_with(end)) && !included.contains(base_name(name)) {
            units.push(*file);
        }
    }
    units
}

/// The names in Python's `global` statements, each with the id of its function.
fn declared_global(file: &Parsed) -> HashSet<(usize, &str)> {
    let mut globals = HashSet::new();
    for statement in file.nodes().filter(|it| it.kind() == "global_statement") {
        if let Some(function) = function_around(statement) {
            let names = file.tokens(statement, |_| false).into_iter();
            globals.extend(names.map(|name| (function.id(), name)));
        }
    }
    globals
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

    /// Whether its type, or the value that it is given, is one of `classes`. With `or_holds`,
    /// it may be a container of that.
    fn is_declared_with(&self, classes: &[&str], or_holds: bool) -> bool {
        let words = self.file.tokens(self.declaration(), |node| {
            let is_of_container =
                matches!(node.kind(), "type_arguments" | "template_argument_list");
            is_body_or_arguments(node) || (is_of_container && !or_holds)
        });
        words.iter().any(|word| classes.contains(word))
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

        let parameters = List {
            file: self.file,
            node: parameters,
        };
        let node = arguments;
        overloads::takes(parameters, List { file, node })
    }
}

fn is_body_or_arguments(node: Node) -> bool {
    matches!(
        node.kind(),
        "block" | "compound_statement" | "argument_list" | "arguments" | "list"
    )
}
