//! Follows a function's statements, to find the variables that may be read before they are set. It
//! only picks the hand-ins that are worth a second build.

use super::variables::{Shape, Variable, call_of, variables};
use crate::language::syntax::{Parsed, UnsetUse, line};
use crate::support::text::clip;
use std::collections::HashMap;
use tree_sitter::Node;

/// They only read the strings that they are given first. In C++, they take nothing by reference.
const READERS: [&str; 9] = [
    "printf", "puts", "putchar", "strlen", "strcat", "strncat", "strcmp", "free", "abs",
];

/// The variables that may have no value here. Nothing at all stands for a place that is not
/// reached.
type State<'a> = Option<HashMap<&'a str, Unset<'a>>>;

#[derive(Clone)]
struct Unset<'a> {
    variable: Variable<'a>,
    /// It is set on no way here.
    is_certain: bool,
}

struct Walk<'a> {
    parsed: &'a Parsed,
    is_cpp: bool,
    state: State<'a>,
    /// The innermost last.
    loops: Vec<Loop<'a>>,
    /// How many conditions stand between the function's start and here.
    conditions: usize,
    uses: Vec<UnsetUse>,
}

/// A loop or a `switch`.
struct Loop<'a> {
    node: Node<'a>,
    conditions: usize,
    at_start: State<'a>,
    at_breaks: State<'a>,
}

pub fn uses_in<'a>(parsed: &'a Parsed, function: Node<'a>, is_cpp: bool) -> Vec<UnsetUse> {
    let mut walk = Walk {
        parsed,
        is_cpp,
        state: Some(HashMap::new()),
        loops: Vec::new(),
        conditions: 0,
        uses: Vec::new(),
    };
    walk.field(function, "body");
    walk.uses
}

/// Where two ways meet.
fn joined<'a>(one: State<'a>, other: State<'a>) -> State<'a> {
    let (Some(mut all), Some(other)) = (one.clone(), other.clone()) else {
        return one.or(other);
    };
    for (name, unset) in &mut all {
        unset.is_certain &= other.get(name).is_some_and(|it| it.is_certain);
    }
    for (name, mut unset) in other {
        unset.is_certain = false;
        all.entry(name).or_insert(unset);
    }
    Some(all)
}

impl<'a> Walk<'a> {
    fn field(&mut self, node: Node<'a>, name: &str) {
        if let Some(child) = node.child_by_field_name(name) {
            self.visit(child);
        }
    }

    fn children(&mut self, node: Node<'a>) {
        for child in Vec::from_iter(node.named_children(&mut node.walk())) {
            self.visit(child);
        }
    }

    fn visit(&mut self, node: Node<'a>) {
        let operator = self.parsed.field(node, "operator").unwrap_or_default();
        match (node.kind(), operator) {
            ("declaration", _) => self.declare(node),
            ("identifier", _) => self.read(node),
            ("assignment_expression", "=") => {
                self.field(node, "right");
                self.write(node.child_by_field_name("left"));
            }
            ("pointer_expression", "&") => self.write(node.child_by_field_name("argument")),
            ("binary_expression", ">>") if self.is_cpp => {
                self.field(node, "left");
                self.write(node.child_by_field_name("right"));
            }
            ("binary_expression", "&&" | "||") => {
                self.field(node, "left");
                self.on_condition(node, "right");
            }
            ("call_expression", _) => self.call(node),
            ("if_statement" | "conditional_expression", _) => self.branch(node),
            ("while_statement" | "for_statement" | "do_statement" | "switch_statement", _) => {
                self.repeat(node);
            }
            ("case_statement", _) => self.case(node),
            ("break_statement", _) => self.leave_loop(),
            ("return_statement" | "continue_statement" | "goto_statement", _) => {
                self.children(node);
                self.state = None;
            }
            ("sizeof_expression" | "lambda_expression" | "function_definition", _) => {}
            _ => self.children(node),
        }
    }

    fn declare(&mut self, declaration: Node<'a>) {
        let first_word = declaration.child(0).map(|it| self.parsed.text_of(it));
        let is_automatic = !matches!(first_word, Some("static" | "extern"));

        for variable in variables(self.parsed, declaration) {
            if let Some(value) = variable.value {
                self.visit(value);
            }
            // An object of a class has a constructor.
            let is_raw = variable.is_primitive || !self.is_cpp || variable.shape == Shape::Pointer;
            let is_bare = variable.value.is_none() && variable.shape != Shape::Other;

            let Some(state) = &mut self.state else { return };
            state.remove(variable.name);
            if is_automatic && is_raw && is_bare && variable.base != "va_list" {
                let is_certain = true;
                state.insert(
                    variable.name,
                    Unset {
                        variable,
                        is_certain,
                    },
                );
            }
        }
    }

    fn unset(&self, node: Node) -> Option<&Unset<'a>> {
        self.state.as_ref()?.get(self.parsed.text_of(node))
    }

    fn read(&mut self, name: Node<'a>) {
        let Some(unset) = self.unset(name).cloned() else {
            return;
        };
        // An array by itself stands for its address, through which it may be filled.
        let is_indexed = name
            .parent()
            .is_some_and(|it| it.kind() == "subscript_expression");
        if unset.variable.shape != Shape::Array || is_indexed {
            self.note(name, &unset);
        }
        self.write(Some(name));
    }

    fn note(&mut self, name: Node, unset: &Unset) {
        let operator = operator_on(self.parsed, name);
        self.uses.push(UnsetUse {
            name: clip(unset.variable.name, 40),
            line: line(name),
            declared: unset.variable.line,
            is_certain: unset.is_certain && !self.may_be_set_in_an_earlier_round(name),
            is_only_tested: matches!(operator, "==" | "!="),
            needs_more_than_zero: matches!(operator, "*" | "*=" | "<" | ">" | "<=" | ">=")
                && !is_loop_counter(name),
        });
    }

    /// As `last` is, in `if (i > 0 && x < last) …; last = x;`.
    fn may_be_set_in_an_earlier_round(&self, name: Node) -> bool {
        let outermost = self
            .loops
            .iter()
            .find(|it| it.node.kind() != "switch_statement");
        let Some(outermost) = outermost.filter(|it| self.conditions > it.conditions) else {
            return false;
        };

        let (parsed, name) = (self.parsed, self.parsed.text_of(name));
        parsed.walk(outermost.node, |_| false).any(|node| {
            let names_it = |field| {
                let side = node.child_by_field_name(field);
                side.is_some_and(|it| parsed.tokens(it, |_| false).contains(&name))
            };
            match parsed.field(node, "operator") {
                Some("=") => names_it("left") && !names_it("right"),
                Some("&") => names_it("argument"),
                _ => node.kind() == "call_expression" && self.is_cpp && names_it("arguments"),
            }
        })
    }

    /// Setting a part of an array or a struct is taken to set all of it.
    fn write(&mut self, target: Option<Node<'a>>) {
        let Some(target) = target else { return };
        let inner = target.child_by_field_name("argument");
        let is_through_pointer = inner
            .and_then(|it| self.unset(it))
            .is_some_and(|it| it.variable.shape == Shape::Pointer);

        match target.kind() {
            "identifier" => {
                if let Some(state) = &mut self.state {
                    state.remove(self.parsed.text_of(target));
                }
            }
            "subscript_expression" | "field_expression" if !is_through_pointer => {
                self.field(target, "index");
                self.field(target, "indices");
                self.write(inner);
            }
            _ => self.visit(target),
        }
    }

    fn call(&mut self, node: Node<'a>) {
        let Some((name, arguments)) = call_of(self.parsed, node) else {
            return;
        };
        self.field(node, "function");

        let is_reader = READERS.contains(&name);
        let is_macro = !name.contains(char::is_lowercase);
        for argument in arguments {
            match self.unset(argument).cloned() {
                Some(unset) if is_reader => {
                    self.note(argument, &unset);
                    self.write(Some(argument));
                }
                _ if is_macro || (self.is_cpp && !is_reader) => self.write(Some(argument)),
                _ => self.visit(argument),
            }
        }
        if matches!(name, "exit" | "abort") {
            self.state = None;
        }
    }

    fn on_condition(&mut self, node: Node<'a>, field: &str) {
        self.conditions += 1;
        self.field(node, field);
        self.conditions -= 1;
    }

    fn branch(&mut self, node: Node<'a>) {
        self.field(node, "condition");
        let before = self.state.clone();
        self.on_condition(node, "consequence");
        let after_first = std::mem::replace(&mut self.state, before);
        self.on_condition(node, "alternative");
        self.state = joined(after_first, self.state.take());
    }

    /// A loop is taken to go round at least once, and a `switch` to have a case for its value.
    fn repeat(&mut self, node: Node<'a>) {
        self.field(node, "initializer");
        self.loops.push(Loop {
            node,
            conditions: self.conditions,
            at_breaks: None,
            at_start: None,
        });
        if node.kind() != "do_statement" {
            self.field(node, "condition");
        }

        let at_start = self.state.clone();
        if let Some(own) = self.loops.last_mut() {
            own.at_start = at_start.clone();
        }
        self.field(node, "body");
        self.field(node, "update");
        if node.kind() == "do_statement" {
            self.field(node, "condition");
        }

        let at_breaks = self.loops.pop().and_then(|it| it.at_breaks);
        self.state = joined(self.state.take(), at_breaks).or(at_start);
    }

    fn case(&mut self, node: Node<'a>) {
        let at_start = self.loops.last().and_then(|it| it.at_start.clone());
        self.state = joined(self.state.take(), at_start);
        self.conditions += 1;
        self.children(node);
        self.conditions -= 1;
    }

    fn leave_loop(&mut self) {
        if let Some(own) = self.loops.last_mut() {
            own.at_breaks = joined(own.at_breaks.take(), self.state.take());
        }
    }
}

/// As `i` is, in `while (i < n)`.
fn is_loop_counter(name: Node) -> bool {
    let mut above = std::iter::successors(name.parent(), Node::parent);
    let statement = above.find(|it| it.kind().ends_with("_statement"));
    statement.is_some_and(|it| matches!(it.kind(), "for_statement" | "while_statement"))
}

fn operator_on<'a>(parsed: &'a Parsed, name: Node) -> &'a str {
    let mut around = name.parent();
    while around.is_some_and(|it| matches!(it.kind(), "subscript_expression" | "field_expression"))
    {
        around = around.and_then(|it| it.parent());
    }
    let operator = around.and_then(|it| parsed.field(it, "operator"));
    operator.unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::super::super::grammar::CGrammar;
    use crate::language::syntax::Grammar;

    /// Each variable that is found, with `?` after it unless that is certain.
    fn found(grammar: CGrammar, body: &str) -> String {
        let source = format!("int f(int n) {{ int i, x, y, a[9], *p;\n{body}\n}}");
        let uses = grammar.suspects(&grammar.parse(source).unwrap()).unset;
        let each = uses
            .iter()
            .map(|it| [&it.name, ["?", ""][usize::from(it.is_certain)]].concat());
        Vec::from_iter(each).join(" ")
    }

    #[test]
    fn a_read_before_any_write_is_found_and_no_other() {
        for (body, names) in [
            ("for (i = 0; i < n; i++) x += i;", "x"),
            ("for (i = 0; i < n; i++) if (i % 2) x = x + i;", "x"),
            ("while (n--) { scanf(\"%d\", &y); if (y > x) x = y; }", "x"),
            ("while (i < n) a[i++]++;", "i a"),
            ("*p = 3;", "p"),
            ("if (n) x = 1; return x;", "x?"),
            ("for (i = 0; i < n; i++) if (i == 0 || n > x) x = n;", "x?"),
            ("if (n) x = 1; else x = 2; return x;", ""),
            ("if (n) x = 1; else return 0; return x;", ""),
            ("for (i = 0; i < n; i++) a[i] = x = i; return a[0] + x;", ""),
            (
                "switch (n) { case 1: x = 1; break; default: x = 2; } return x;",
                "",
            ),
            ("do { x = g(a); } while (x); return a[0] + sizeof y;", ""),
            ("{ static int x; int y = 0; return x + y; }", ""),
        ] {
            assert_eq!(found(CGrammar::C, body), names, "{body}");
        }
    }

    #[test]
    fn cpp_can_set_a_variable_by_a_reference() {
        let body = "std::string s; std::cin >> x >> a[0]; g(y); std::cout << s << x << y << i;";
        assert_eq!(found(CGrammar::Cpp, body), "i");
    }
}
