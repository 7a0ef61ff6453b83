//! Cuts a case into names, literals and signs.

use crate::language::calls::Value;
use crate::spec::Span;
use crate::support::text::escape;
use regex::Regex;
use std::sync::LazyLock;

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let number = r"(?<number>-?(?:\d|\.\d)(?:[eE][-+]\d|[\w.])*)";
    let text = r#"(?<text>r?"(?:[^"\\]|\\.)*"|r?'(?:[^'\\]|\\.)*')"#;
    let pattern = format!(r"(?s)\A(?:{number}|{text}|(?<name>-inf\b|\$?\w+)|->|.)");
    Regex::new(&pattern).expect("a valid pattern")
});

#[derive(Clone, Debug, PartialEq)]
pub enum Token<'a> {
    /// That of a generator starts with `$`.
    Name(&'a str),
    Value(Value),
    Sign(&'a str),
    End,
}

/// What is wrong with a case, and where in its text.
#[derive(Debug)]
pub struct Flaw {
    pub span: Span,
    pub problem: String,
}

impl Flaw {
    pub fn at<T>(span: Span, problem: impl Into<String>) -> Result<T, Flaw> {
        let problem = problem.into();
        Err(Flaw { span, problem })
    }
}

/// The last is always [`Token::End`].
pub fn tokens(case: &str) -> Result<Vec<(Token<'_>, Span)>, Flaw> {
    let mut tokens = Vec::new();
    let mut rest = case.trim_start();
    while let Some(found) = TOKEN.captures(rest) {
        let start = case.len() - rest.len();
        let (word, after) = rest.split_at(found[0].len());
        let span = start..start + word.len();

        let token = if found.name("number").is_some() {
            number(word)
                .ok_or(format!("`{word}` is not a number"))
                .map(Token::Value)
        } else if found.name("text").is_some() {
            text(word).map(|it| Token::Value(Value::text(&it)))
        } else if found.name("name").is_some() {
            Ok(constant(word).map_or(Token::Name(word), Token::Value))
        } else if word == "\"" || word == "'" {
            Err("this string has no end".to_owned())
        } else {
            Ok(Token::Sign(word))
        };
        match token {
            Ok(token) => tokens.push((token, span)),
            Err(problem) => return Flaw::at(span, problem),
        }
        rest = after.trim_start();
    }
    tokens.push((Token::End, case.len()..case.len()));
    Ok(tokens)
}

fn constant(word: &str) -> Option<Value> {
    Some(match word {
        "True" | "true" => Value::Bool(true),
        "False" | "false" => Value::Bool(false),
        "None" | "null" => Value::Null,
        "inf" | "-inf" | "nan" => Value::Float(word.parse().ok()?),
        _ => return None,
    })
}

fn number(word: &str) -> Option<Value> {
    let word = word.replace('_', "");
    let digits = word.trim_start_matches('-');
    let sign = &word[..word.len() - digits.len()];

    let radix = match digits.get(..2) {
        Some("0x" | "0X") => 16,
        Some("0o" | "0O") => 8,
        Some("0b" | "0B") => 2,
        _ if digits.bytes().all(|byte| byte.is_ascii_digit()) => {
            return Some(match digits.trim_start_matches('0') {
                "" => Value::int(0),
                digits => Value::Int(format!("{sign}{digits}")),
            });
        }
        _ => return word.parse().ok().map(Value::Float),
    };
    let whole = i128::from_str_radix(&format!("{sign}{}", &digits[2..]), radix);
    whole.ok().map(Value::int)
}

/// From a string with its quotes, by Python's rules.
fn text(word: &str) -> Result<String, String> {
    if let Some(raw) = word.strip_prefix('r') {
        return Ok(raw[1..raw.len() - 1].to_owned());
    }

    let mut meant = String::new();
    let mut letters = word[1..word.len() - 1].chars();
    while let Some(letter) = letters.next() {
        if letter != '\\' {
            meant.push(letter);
            continue;
        }
        let sort = letters.next().unwrap_or('\\');
        let digits = match sort {
            'x' => 2,
            'u' => 4,
            'U' => 8,
            _ => 0,
        };
        let hex = String::from_iter(letters.by_ref().take(digits));
        let escaped = match sort {
            'n' => Some('\n'),
            't' => Some('\t'),
            'r' => Some('\r'),
            '0' => Some('\0'),
            '\\' | '\'' | '"' => Some(sort),
            _ => u32::from_str_radix(&hex, 16).ok().and_then(char::from_u32),
        };
        meant.push(
            escaped
                .ok_or_else(|| format!("`\\{}` is no escape", escape(format!("{sort}{hex}"))))?,
        );
    }
    Ok(meant)
}
