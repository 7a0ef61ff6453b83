//! What a case does, in no language's words.

use crate::language::calls::{Shape, Value};
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

/// The last statement gives the value that is judged.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Script(pub Vec<Statement>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Statement {
    pub variable: Option<String>,
    pub expr: Expr,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Expr {
    /// Never a group.
    Value(Value),
    /// In a map, keys and values alternate.
    Group(Shape, Vec<Expr>),
    Variable(String),
    Call(Box<Call>),
    Field(Box<Expr>, String),
    /// `list[:count]`.
    Prefix(Box<Expr>, Box<Expr>),
    /// One of Python's own functions, such as `len`.
    Builtin(String, Box<Expr>),
    Generated(Box<Generator>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Call {
    /// Of a method.
    pub object: Option<Expr>,
    /// Of a static method.
    pub owner: Option<String>,
    pub name: String,
    pub arguments: Vec<Expr>,
    /// The names of the last arguments.
    pub labels: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Generator {
    Int(RangeInclusive<i64>),
    Float(RangeInclusive<f64>),
    Text {
        letters: Vec<char>,
        sizes: RangeInclusive<usize>,
    },
    /// An earlier one counts as simpler.
    Choice(Vec<Expr>),
    /// An item of a map is two expressions, and any other is one.
    Many {
        shape: Shape,
        is_sorted: bool,
        item: Vec<Expr>,
        sizes: RangeInclusive<usize>,
    },
}

impl Expr {
    /// The expressions directly inside it, less those of a generator.
    pub fn parts(&self) -> Vec<&Expr> {
        match self {
            Expr::Value(_) | Expr::Variable(_) | Expr::Generated(_) => Vec::new(),
            Expr::Group(_, items) => items.iter().collect(),
            Expr::Call(call) => call.object.iter().chain(&call.arguments).collect(),
            Expr::Field(inner, _) | Expr::Builtin(_, inner) => vec![inner],
            Expr::Prefix(list, count) => vec![list, count],
        }
    }

    pub fn parts_mut(&mut self) -> Vec<&mut Expr> {
        match self {
            Expr::Value(_) | Expr::Variable(_) | Expr::Generated(_) => Vec::new(),
            Expr::Group(_, items) => items.iter_mut().collect(),
            Expr::Call(call) => call.object.iter_mut().chain(&mut call.arguments).collect(),
            Expr::Field(inner, _) | Expr::Builtin(_, inner) => vec![inner],
            Expr::Prefix(list, count) => vec![list, count],
        }
    }

    pub fn is_generated(&self) -> bool {
        matches!(self, Expr::Generated(_)) || self.parts().into_iter().any(Expr::is_generated)
    }

    /// What it is, if it is a literal. A call such as `Point(1, 2)` is read as a record.
    pub fn constant(&self) -> Option<Value> {
        match self {
            Expr::Value(value) => Some(value.clone()),
            Expr::Group(shape, items) => {
                let items = items.iter().map(Expr::constant);
                Some(Value::Group(*shape, items.collect::<Option<_>>()?))
            }
            Expr::Call(call) if call.object.is_none() && call.owner.is_none() => {
                let values = call.arguments.iter().map(Expr::constant);
                let fields = call.field_names().zip(values);
                let fields = fields.map(|(name, value)| Some((name, value?)));
                Some(Value::Record(
                    call.name.clone(),
                    fields.collect::<Option<_>>()?,
                ))
            }
            _ => None,
        }
    }

    /// Its values, at any depth.
    pub fn values(&self) -> Vec<&Value> {
        match self {
            Expr::Value(value) => vec![value],
            _ => self.parts().into_iter().flat_map(Expr::values).collect(),
        }
    }
}

impl Call {
    /// A name for each argument, which is empty for one that is given by its place.
    pub fn field_names(&self) -> impl Iterator<Item = String> {
        let unnamed = self.arguments.len() - self.labels.len();
        std::iter::repeat_n(String::new(), unnamed).chain(self.labels.iter().cloned())
    }
}

impl Script {
    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        self.0.iter().map(|statement| &statement.expr)
    }

    pub fn is_generated(&self) -> bool {
        self.exprs().any(Expr::is_generated)
    }

    /// The expression that a variable was first given, or else the expression itself.
    pub fn origin<'a>(&'a self, expr: &'a Expr) -> &'a Expr {
        let Expr::Variable(name) = expr else {
            return expr;
        };
        let mut statements = self.0.iter();
        let first = statements.find(|it| it.variable.as_ref() == Some(name));
        first.map_or(expr, |it| self.origin(&it.expr))
    }

    /// The lists, maps and strings that the last call is given, each by its place.
    pub fn changeable_arguments(&self) -> Vec<(usize, Value)> {
        let Some(Expr::Call(call)) = self.exprs().last() else {
            return Vec::new();
        };
        let mut found = Vec::new();
        for (place, argument) in call.arguments.iter().enumerate() {
            if let Some(value) = self.origin(argument).constant()
                && value.length().is_some()
            {
                found.push((place, value));
            }
        }
        found
    }
}
