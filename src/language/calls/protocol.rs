//! What fairmark and a driver say to each other. Each line is one [`Value`].
//!
//! On descriptor 3 the driver finds what to load, and then a line of steps for each case. On
//! descriptor 4 it says that it has started, then that it is ready, and then how each case went.
//! Before each of those but the first, it prints [`MARK`] on stdout and on stderr.

use super::value::Value;

pub const MARK: &[u8] = b"\x1e\x1f\x1e\n";

/// What a step gives is kept in the slot of the step's number.
pub enum Step {
    /// It has no type until a call takes it.
    Set(Value),
    /// Each argument is a slot, and the last ones may have `labels`. A method's object is first.
    Call {
        entry: String,
        arguments: Vec<usize>,
        labels: Vec<String>,
    },
    /// Adds a slot to the reply. Of a pointer, it shows as many items as the slot `count` says.
    Show { slot: usize, count: Option<usize> },
}

/// A statement outside any function that failed, or is not to be run again.
#[derive(Clone, Debug, PartialEq)]
pub struct PassedOver {
    pub file: String,
    pub line: u32,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Raised {
    pub step: usize,
    /// The error's own class first, and then those above it.
    pub classes: Vec<String>,
    pub message: String,
    /// Files and lines, the innermost first.
    pub places: Vec<(String, u32)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reply {
    Started,
    Ready(Vec<PassedOver>),
    Shown(Vec<Value>),
    Raised(Raised),
    /// What the step calls is not there. `others` are.
    Missing {
        step: usize,
        others: Vec<String>,
    },
    /// It is there, and does not take these arguments.
    Unfit {
        step: usize,
    },
    /// The case needs what this statement would have made.
    Unloaded(PassedOver),
}

/// The first line: the entries that will be called, and the statements to pass over.
pub fn opening(entries: &[&str], skipped: &[PassedOver]) -> String {
    let entries = Value::list(entries.iter().map(|it| Value::text(it)));
    let skipped = skipped.iter().map(|it| {
        Value::list([
            Value::text(&it.file),
            Value::int(it.line),
            Value::text(&it.message),
        ])
    });
    format!("{}\n", Value::list([entries, Value::list(skipped)]))
}

pub fn request(steps: &[Step]) -> String {
    format!("{}\n", Value::list(steps.iter().map(Step::as_value)))
}

/// The statement that a driver was at when its loading ended. It prints a line before each.
pub fn last_statement(stdout: &[u8]) -> Option<(String, u32)> {
    let stdout = String::from_utf8_lossy(stdout);
    place(&Value::parse(stdout.lines().last()?)?)
}

impl Step {
    fn as_value(&self) -> Value {
        match self {
            Step::Set(value) => Value::list([Value::text("set"), value.clone()]),
            Step::Call {
                entry,
                arguments,
                labels,
            } => Value::list([
                Value::text("call"),
                Value::text(entry),
                Value::list(arguments.iter().map(Value::int)),
                Value::list(labels.iter().map(|it| Value::text(it))),
            ]),
            Step::Show { slot, count } => Value::list([
                Value::text("show"),
                Value::int(slot),
                count.map_or(Value::Null, Value::int),
            ]),
        }
    }
}

impl Reply {
    pub fn parse(line: &[u8]) -> Option<Reply> {
        let value = Value::parse(std::str::from_utf8(line).ok()?)?;
        let (word, rest) = value.items().split_first()?;

        Some(match (word.as_string()?.as_str(), rest) {
            ("started", []) => Reply::Started,
            ("ready", all) => Reply::Ready(all.iter().map(passed_over).collect::<Option<_>>()?),
            ("shown", values) => Reply::Shown(values.iter().cloned().map(Value::sorted).collect()),
            ("raised", [step, classes, message, places]) => Reply::Raised(Raised {
                step: step.as_count()?,
                classes: strings(classes),
                message: message.as_string()?,
                places: places.items().iter().filter_map(place).collect(),
            }),
            ("missing", [step, others]) => Reply::Missing {
                step: step.as_count()?,
                others: strings(others),
            },
            ("unfit", [step]) => Reply::Unfit {
                step: step.as_count()?,
            },
            ("unloaded", [statement]) => Reply::Unloaded(passed_over(statement)?),
            _ => return None,
        })
    }
}

fn strings(list: &Value) -> Vec<String> {
    list.items().iter().filter_map(Value::as_string).collect()
}

fn place(list: &Value) -> Option<(String, u32)> {
    let [file, line, ..] = list.items() else {
        return None;
    };
    Some((file.as_string()?, line.as_count()?.try_into().ok()?))
}

fn passed_over(list: &Value) -> Option<PassedOver> {
    let (file, line) = place(list)?;
    let message = list.items().get(2)?.as_string()?;
    Some(PassedOver {
        file,
        line,
        message,
    })
}
