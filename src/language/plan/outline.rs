//! What one source offers to the others, and what it asks of them.

use super::sources::Sources;
use crate::language::syntax::{Binding, Grammar, Lookup, Parsed, Scope, Sort, StartRule, bindings};
use crate::support::error::Result;
use regex::Regex;
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

/// The usual names for a student's own tests.
static TEST_FILE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:^|/)(?:tests?[/_.]|Test[A-Z])|(?:_tests?|[a-z]Tests?)\.\w+$")
        .expect("a valid pattern")
});

/// One that cannot be parsed has nothing but its name.
pub struct Outline<'a> {
    pub name: &'a str,
    pub stem: &'a str,
    pub is_test: bool,
    pub has_main: bool,
    pub can_start: bool,
    /// The names in its code, which leaves out comments and strings.
    pub mentions: HashSet<String>,
    parsed: Option<Parsed>,
}

impl<'a> Outline<'a> {
    pub fn of(name: &'a str, sources: &Sources, grammar: &dyn Grammar) -> Result<Outline<'a>> {
        let stem = Path::new(name).file_stem().and_then(|stem| stem.to_str());
        let mut outline = Outline {
            name,
            stem: stem.unwrap_or_default(),
            is_test: TEST_FILE.is_match(name),
            has_main: false,
            can_start: false,
            mentions: HashSet::new(),
            parsed: grammar.parse(sources.files[name].text()?),
        };

        if let Some(parsed) = &outline.parsed {
            outline.has_main = grammar.has_main(name, parsed);
            outline.can_start = grammar.can_start(name, parsed);
            for node in parsed.nodes() {
                if node.kind().ends_with("identifier") && node.child_count() == 0 {
                    outline.mentions.insert(parsed.text_of(node).to_owned());
                }
            }
        }
        Ok(outline)
    }

    /// Whether its code has the name of another source.
    pub fn mentions_file(&self, other: &Outline) -> bool {
        other.stem != self.stem && self.mentions.contains(other.stem)
    }

    /// The names by which it may reach into other sources.
    pub fn wants(&self, grammar: &dyn Grammar) -> Vec<String> {
        let Some(parsed) = &self.parsed else {
            return Vec::new();
        };
        if grammar.lookup() == Lookup::AcrossFiles {
            return free_names(parsed, grammar);
        }

        let mut modules = Vec::new();
        for import in parsed
            .nodes()
            .flat_map(|node| grammar.imports(parsed, node))
        {
            modules.extend(import.split('.').map(String::from));
        }
        modules
    }

    /// The names by which other sources may reach into it.
    pub fn offers(&self, grammar: &dyn Grammar) -> Vec<&str> {
        let (Some(parsed), Lookup::AcrossFiles) = (&self.parsed, grammar.lookup()) else {
            return self.name.split(['/', '.']).rev().skip(1).collect();
        };

        let mut found = bindings(grammar, parsed);
        found.retain(|binding| is_for_other_files(binding, parsed));
        found.into_iter().map(|binding| binding.name).collect()
    }

    /// Whether it may do something as a program starts, though nothing names it. In C++, the
    /// constructor of a global can.
    pub fn may_act_by_itself(&self, grammar: &dyn Grammar) -> bool {
        let (Some(parsed), StartRule::OnlyMain) = (&self.parsed, grammar.start_rule()) else {
            return false;
        };
        let mut found = bindings(grammar, parsed).into_iter();
        let has_a_global = found.any(|it| it.scope == Scope::File && it.sort == Sort::Variable);

        let is_sound = !self.is_test && !parsed.root().has_error();
        is_sound && (has_a_global || self.mentions.contains("constructor"))
    }

    /// The functions, variables and classes that it has itself, and so takes from no other source.
    pub fn has(&self, grammar: &dyn Grammar) -> Vec<&str> {
        let (Some(parsed), Lookup::AcrossFiles) = (&self.parsed, grammar.lookup()) else {
            return Vec::new();
        };

        let mut found = bindings(grammar, parsed);
        found.retain(|it| it.scope == Scope::File);
        found.retain(|it| matches!(it.sort, Sort::Function | Sort::Variable) || is_java_class(it));
        found.into_iter().map(|binding| binding.name).collect()
    }
}

/// The names in a file, less each that stands for a variable of the function around it. An operator
/// is among them if the file declares it.
fn free_names(parsed: &Parsed, grammar: &dyn Grammar) -> Vec<String> {
    let mut locals: HashMap<&str, Vec<Range<usize>>> = HashMap::new();
    for binding in bindings(grammar, parsed) {
        if let (Scope::Function(function), Sort::Variable | Sort::Parameter) =
            (binding.scope, binding.sort)
        {
            let functions = locals.entry(binding.name).or_default();
            functions.push(function.byte_range());
        }
    }

    let mut names = Vec::new();
    for node in parsed.nodes() {
        let is_name = node.kind().ends_with("identifier") && node.child_count() == 0;
        let mut functions = locals.get(parsed.text_of(node)).into_iter().flatten();
        if node.kind() == "operator_name" {
            names.push(parsed.compact(node));
        } else if is_name && !functions.any(|it| it.contains(&node.start_byte())) {
            names.push(parsed.text_of(node).to_owned());
        }
    }
    names
}

fn is_java_class(binding: &Binding) -> bool {
    let kind = binding.site.kind();
    binding.sort == Sort::Type && kind.ends_with("_declaration") && kind != "alias_declaration"
}

fn is_for_other_files(binding: &Binding, parsed: &Parsed) -> bool {
    match (binding.scope, binding.sort) {
        (Scope::File, Sort::Function | Sort::Variable) => !binding.is_marked(parsed, "static"),
        (Scope::File, Sort::Type) => is_java_class(binding),
        // A member that is defined outside its class.
        (Scope::Type(_), Sort::Function | Sort::Variable) => {
            let path = binding.token.parent();
            path.is_some_and(|path| path.kind() == "qualified_identifier")
        }
        _ => false,
    }
}
