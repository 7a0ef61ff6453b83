//! Reads one case, such as `s = Stack(); s.push(4); s.pop() -> 4`.

use super::answer::{Answer, Outcome};
use super::generate;
use super::script::{Call, Expr, Script, Statement};
use super::tokens::{Flaw, Token, tokens};
use crate::language::calls::{Shape, Value};
use crate::spec::Span;
use crate::support::text::escape;
use std::collections::{BTreeMap, BTreeSet};

const MAX_DEPTH: usize = 12;

/// Each takes one argument. A function of the course's own with such a name is meant instead.
const BUILTINS: [&str; 5] = ["len", "list", "repr", "sorted", "str"];

pub struct Case {
    pub script: Script,
    /// `None` without an arrow.
    pub answer: Option<Answer>,
    /// What not every language or hand-in may have, and where each is written.
    pub needs: Vec<(Need, Span)>,
}

#[derive(Debug, PartialEq)]
pub enum Need {
    /// A function, a method or a type.
    Name(String),
    Errors,
    Python,
    /// Arguments by name, in a call of this.
    Labels(String),
}

/// `defined` are the names of the course's own functions.
pub fn parse(text: &str, defined: &BTreeSet<String>) -> Result<Case, Flaw> {
    let mut parser = Parser {
        tokens: tokens(text)?,
        next: 0,
        depth: 0,
        defined,
        variables: BTreeMap::new(),
        needs: Vec::new(),
    };

    let script = parser.script()?;
    if !parser
        .needs
        .iter()
        .any(|(need, _)| matches!(need, Need::Name(_)))
    {
        return Flaw::at(0..text.len(), "this case calls nothing");
    }
    let answer = parser.take("->").then(|| parser.answer()).transpose()?;
    if parser.peek(0) != &Token::End {
        return parser.unexpected("the end of the case");
    }
    Ok(Case {
        script,
        answer,
        needs: parser.needs,
    })
}

struct Parser<'a> {
    tokens: Vec<(Token<'a>, Span)>,
    next: usize,
    depth: usize,
    defined: &'a BTreeSet<String>,
    /// The name that each has in the script.
    variables: BTreeMap<&'a str, String>,
    needs: Vec<(Need, Span)>,
}

impl<'a> Parser<'a> {
    fn peek(&self, ahead: usize) -> &Token<'a> {
        self.tokens
            .get(self.next + ahead)
            .map_or(&Token::End, |it| &it.0)
    }

    fn span(&self) -> Span {
        self.tokens[self.next.min(self.tokens.len() - 1)].1.clone()
    }

    /// From `start` to the end of the last token that was taken.
    fn since(&self, start: &Span) -> Span {
        start.start..self.tokens[self.next - 1].1.end
    }

    /// Takes the next token if it is this sign or word.
    fn take(&mut self, word: &str) -> bool {
        let is_next = matches!(self.peek(0), Token::Sign(it) | Token::Name(it) if *it == word);
        self.next += usize::from(is_next);
        is_next
    }

    fn demand(&mut self, sign: &str) -> Result<(), Flaw> {
        if self.take(sign) {
            return Ok(());
        }
        self.unexpected(&format!("`{sign}`"))
    }

    fn name(&mut self) -> Result<&'a str, Flaw> {
        let Token::Name(name) = *self.peek(0) else {
            return self.unexpected("a name");
        };
        self.next += 1;
        Ok(name)
    }

    /// Takes `name =`, if that is next.
    fn label(&mut self) -> Option<&'a str> {
        let (Token::Name(name), Token::Sign("=")) = (self.peek(0).clone(), self.peek(1)) else {
            return None;
        };
        if *self.peek(2) == Token::Sign("=") {
            return None;
        }
        self.next += 2;
        Some(name)
    }

    fn unexpected<T>(&self, wanted: &str) -> Result<T, Flaw> {
        let problem = match self.peek(0) {
            Token::Sign(sign) if "+-*/%<>=!&|^~".contains(sign) => {
                format!("a case has no operators, such as `{sign}`")
            }
            Token::Name(word @ ("in" | "is" | "not" | "and" | "or")) => {
                format!("a case has no operators, such as `{word}`")
            }
            Token::End => format!("the case ends where {wanted} should be"),
            _ => format!("{wanted} should be here"),
        };
        Flaw::at(self.span(), problem)
    }

    /// A variable has one value. So in `h = push(h, 1)`, the new `h` goes by the name `h2`.
    fn define(&mut self, name: &'a str, earlier: &[Statement]) -> String {
        let (mut own, mut number) = (name.to_owned(), 1);
        while earlier.iter().any(|it| it.variable.as_ref() == Some(&own)) {
            number += 1;
            own = format!("{name}{number}");
        }
        self.variables.insert(name, own.clone());
        own
    }

    fn script(&mut self) -> Result<Script, Flaw> {
        let mut statements = Vec::new();
        loop {
            let (start, variable) = (self.span(), self.label());
            let expr = self.expr()?;
            let is_last = !self.take(";");
            if variable.is_some() && is_last {
                return Flaw::at(
                    self.since(&start),
                    "a case must end with the value to look at",
                );
            }

            let is_looked_at = is_last && is_only_looked_at(&expr);
            if !is_looked_at && has_view(&expr) {
                let problem = "a field or a part of a list can only be the last step of a case";
                return Flaw::at(self.since(&start), problem);
            }
            let variable = variable.map(|name| self.define(name, &statements));
            statements.push(Statement { variable, expr });
            if is_last {
                return Ok(Script(statements));
            }
        }
    }

    fn answer(&mut self) -> Result<Answer, Flaw> {
        let start = self.span();
        let outcome = if self.take("raises") {
            let has_name = matches!(self.peek(0), Token::Name(name) if *name != "prints");
            let name = has_name.then(|| self.error_name()).transpose()?;
            self.needs.push((Need::Errors, self.since(&start)));
            Outcome::Raises(name)
        } else if *self.peek(0) == Token::Name("prints") {
            Outcome::Anything
        } else {
            Outcome::Gives(self.constant()?)
        };

        let mut prints = None;
        if self.take("prints") {
            let start = self.span();
            let text @ Value::Text(_) = self.constant()? else {
                return Flaw::at(self.since(&start), "what a call prints is a string");
            };
            prints = Some(text);
        }
        Ok(Answer {
            outcome,
            prints,
            arguments: Vec::new(),
        })
    }

    /// The last part of a name such as `std::out_of_range`.
    fn error_name(&mut self) -> Result<String, Flaw> {
        let mut name = self.name()?;
        while self.take(".") || (self.take(":") && self.take(":")) {
            name = self.name()?;
        }
        Ok(name.to_owned())
    }

    fn constant(&mut self) -> Result<Value, Flaw> {
        let (start, needs) = (self.span(), self.needs.len());
        let value = self.expr()?.constant();
        let is_call = |(need, _): &(Need, Span)| match need {
            Need::Name(name) => name.starts_with(char::is_lowercase),
            _ => false,
        };
        let mut own_needs = self.needs.split_off(needs);
        let has_call = own_needs.iter().any(is_call);
        own_needs.retain(|(need, _)| matches!(need, Need::Name(_)));
        self.needs.append(&mut own_needs);

        match value {
            Some(value) if !has_call => Ok(value),
            _ => Flaw::at(
                self.since(&start),
                "an answer must be written out as a value",
            ),
        }
    }

    fn expr(&mut self) -> Result<Expr, Flaw> {
        let outer = self.depth;
        self.deepen()?;
        let mut expr = self.atom()?;
        while matches!(self.peek(0), Token::Sign("." | "[")) {
            self.deepen()?;
            expr = self.suffix(expr)?;
        }
        self.depth = outer;
        Ok(expr)
    }

    fn deepen(&mut self) -> Result<(), Flaw> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Flaw::at(self.span(), format!("a case may nest {MAX_DEPTH} deep"));
        }
        Ok(())
    }

    fn suffix(&mut self, expr: Expr) -> Result<Expr, Flaw> {
        let start = self.span();
        if self.take("[") {
            if !self.take(":") {
                return Flaw::at(start, "the only index that a case can have is `[:count]`");
            }
            let count = self.expr()?;
            self.demand("]")?;
            return Ok(Expr::Prefix(Box::new(expr), Box::new(count)));
        }

        self.demand(".")?;
        if *self.peek(1) == Token::Sign("(") {
            return self.call(Some(expr), None);
        }
        Ok(Expr::Field(Box::new(expr), self.name()?.to_owned()))
    }

    fn atom(&mut self) -> Result<Expr, Flaw> {
        let start = self.span();
        match (self.peek(0).clone(), self.peek(1)) {
            (Token::Value(value), _) => {
                self.next += 1;
                Ok(Expr::Value(value))
            }
            (Token::Sign(sign @ ("[" | "(" | "{")), _) => {
                self.next += 1;
                self.group(sign)
            }
            (Token::Name(name), _) if name.starts_with('$') => {
                self.next += 1;
                let arguments = if self.take("(") {
                    self.list_until(")")?
                } else {
                    Vec::new()
                };
                generate::generator(name, arguments)
                    .or_else(|why| Flaw::at(self.since(&start), why))
            }
            (Token::Name("new"), Token::Name(_)) => {
                self.next += 1;
                self.call(None, None)
            }
            (Token::Name(_), Token::Sign("(")) => self.call(None, None),
            (Token::Name(name), _) if self.variables.contains_key(name) => {
                self.next += 1;
                Ok(Expr::Variable(self.variables[name].clone()))
            }
            (Token::Name(name), Token::Sign("."))
                if *self.peek(3) == Token::Sign("(") && name.starts_with(char::is_uppercase) =>
            {
                self.next += 2;
                self.call(None, Some(name.to_owned()))
            }
            (Token::Name("lambda"), _) => Flaw::at(start, "a case cannot pass a function"),
            (Token::Name(name), _) => Flaw::at(
                start,
                format!("`{}` has not been given a value in this case", escape(name)),
            ),
            (Token::Sign(_) | Token::End, _) => self.unexpected("a value"),
        }
    }

    /// After its opening bracket.
    fn group(&mut self, bracket: &str) -> Result<Expr, Flaw> {
        match bracket {
            "[" => Ok(Expr::Group(Shape::List, self.list_until("]")?)),
            "(" => {
                let mut items = self.list_until(")")?;
                let has_comma = self.tokens[self.next - 2].0 == Token::Sign(",");
                if items.len() == 1 && !has_comma {
                    return Ok(items.remove(0));
                }
                Ok(Expr::Group(Shape::Tuple, items))
            }
            _ => self.set_or_map(),
        }
    }

    fn list_until(&mut self, end: &str) -> Result<Vec<Expr>, Flaw> {
        let mut items = Vec::new();
        while !self.take(end) {
            items.push(self.expr()?);
            self.end_of_item(end)?;
        }
        Ok(items)
    }

    fn end_of_item(&mut self, end: &str) -> Result<(), Flaw> {
        if self.take(",") || *self.peek(0) == Token::Sign(end) {
            return Ok(());
        }
        self.unexpected(&format!("`,` or `{end}`"))
    }

    fn set_or_map(&mut self) -> Result<Expr, Flaw> {
        let (mut items, mut shape) = (Vec::new(), Shape::Map);
        let mut keys = BTreeSet::new();
        while !self.take("}") {
            let start = self.span();
            let key = self.expr()?;
            if key
                .constant()
                .is_some_and(|it| !keys.insert(it.to_string()))
            {
                return Flaw::at(self.since(&start), "this is here twice");
            }
            if items.is_empty() && *self.peek(0) != Token::Sign(":") {
                shape = Shape::Set;
            }

            items.push(key);
            if shape == Shape::Map {
                self.demand(":")?;
                items.push(self.expr()?);
            }
            self.end_of_item("}")?;
        }
        Ok(Expr::Group(shape, items))
    }

    fn call(&mut self, object: Option<Expr>, owner: Option<String>) -> Result<Expr, Flaw> {
        let (start, name) = (self.span(), self.name()?.to_owned());
        self.demand("(")?;
        let (mut arguments, mut labels) = (Vec::new(), Vec::new());
        while !self.take(")") {
            let at = self.span();
            match self.label() {
                Some(label) => {
                    labels.push(label.to_owned());
                    self.needs.push((Need::Labels(name.clone()), at));
                }
                None if labels.is_empty() => {}
                None => return Flaw::at(at, "an argument with no name follows one that has one"),
            }
            arguments.push(self.expr()?);
            self.end_of_item(")")?;
        }

        let is_pythons = object.is_none() && owner.is_none() && !self.defined.contains(&name);
        if is_pythons
            && labels.is_empty()
            && let Some(expr) = self.pythons(&name, &arguments, &start)
        {
            return Ok(expr);
        }
        self.needs.push((Need::Name(name.clone()), start));
        Ok(Expr::Call(Box::new(Call {
            object,
            owner,
            name,
            arguments,
            labels,
        })))
    }

    /// What a call of one of Python's own functions comes to.
    fn pythons(&mut self, name: &str, arguments: &[Expr], at: &Span) -> Option<Expr> {
        match (name, arguments) {
            ("set", []) => Some(Expr::Group(Shape::Set, Vec::new())),
            ("float", [Expr::Value(text)]) => {
                Some(Expr::Value(Value::Float(text.as_string()?.parse().ok()?)))
            }
            // With a literal, it can only be meant as the student's own function.
            (_, [argument])
                if BUILTINS.contains(&name)
                    && !matches!(
                        argument,
                        Expr::Value(_) | Expr::Group(..) | Expr::Generated(_)
                    ) =>
            {
                if name != "len" {
                    self.needs.push((Need::Python, at.clone()));
                }
                Some(Expr::Builtin(name.to_owned(), Box::new(argument.clone())))
            }
            _ => None,
        }
    }
}

/// Whether it takes a part of a value, which is done outside the student's process.
fn has_view(expr: &Expr) -> bool {
    matches!(expr, Expr::Field(..) | Expr::Prefix(..)) || expr.parts().into_iter().any(has_view)
}

/// Whether no call is given such a part.
fn is_only_looked_at(expr: &Expr) -> bool {
    match expr {
        Expr::Call(_) | Expr::Builtin(..) => !has_view(expr),
        Expr::Prefix(list, count) => is_only_looked_at(list) && !has_view(count),
        _ => expr.parts().into_iter().all(is_only_looked_at),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answer_of(text: &str) -> Value {
        let case = parse(&format!("f() -> {text}"), &BTreeSet::new()).unwrap();
        match case.answer.unwrap().outcome {
            Outcome::Gives(value) => value,
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn literals_are_pythons() {
        let cases = [
            ("-0x1F", "i-31"),
            (
                "1_000_000_000_000_000_000_000_000",
                "i1000000000000000000000000",
            ),
            ("1e-3", "d0.001"),
            ("float('-inf')", "d-Infinity"),
            (r"'\u00e9\n'", "sc3a90a"),
            ("(1)", "i1"),
            ("(true,)", "u1 t"),
            ("{}", "m0"),
            ("set()", "z0"),
            ("{1: [None, null]}", "m2 i1 l2 n n"),
            ("P(1, y=2)", "r5 s50 s i1 s79 i2"),
        ];
        for (text, line) in cases {
            assert_eq!(answer_of(text).to_string(), line, "{text}");
        }
    }

    #[test]
    fn a_flaw_is_found_at_its_place() {
        let deep = format!("f({}", "[".repeat(100_000));
        let cases = [
            ("f(1 + 2)", "+", "no operators"),
            ("f(1) == 2", "=", "no operators"),
            ("f(lambda x: x)", "lambda", "cannot pass a function"),
            ("f(xs)", "xs", "has not been given a value"),
            ("f('a)", "'", "no end"),
            ("f(1", "", "ends where"),
            ("x = f()", "x = f()", "must end with"),
            ("f() -> g(1)", "g(1)", "written out"),
            ("f() -> $int(1, 2)", "$int(1, 2)", "written out"),
            ("f({1, 1})", "1", "twice"),
            ("p = P(); f(p.x)", "f(p.x)", "last step"),
            ("f($int(2, 1))", "$int(2, 1)", "least"),
            ("[1]", "[1]", "calls nothing"),
            (&deep, "[", "nest"),
        ];
        for (text, place, problem) in cases {
            let flaw = parse(text, &BTreeSet::new()).err().unwrap();
            assert_eq!(&text[flaw.span], place);
            assert!(flaw.problem.contains(problem), "{}", flaw.problem);
        }
    }

    #[test]
    fn a_function_of_the_courses_is_no_builtin() {
        let last = |defined: &[&str]| {
            let defined = defined.iter().map(|it| it.to_string()).collect();
            parse("len(f())", &defined).unwrap().script.0.remove(0).expr
        };
        assert!(matches!(last(&[]), Expr::Builtin(..)));
        assert!(matches!(last(&["len"]), Expr::Call(_)));
    }
}
