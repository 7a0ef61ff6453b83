//! Finds a compiler's first error in the student's files, and says what kind of mistake it is.

use super::messages::PLACE;
use crate::results::{CompileError, Location};
use crate::store::Files;
use crate::support::text::{clip, escape};
use regex::{Captures, Regex};
use std::sync::LazyLock;

/// javac goes on calling a warning so, even where that fails the build.
static FATAL_WARNING: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^([^\s:]+):(\d+): warning"));

const JAVACS_WERROR: &str = "warnings found and -Werror specified";

/// What follows the message itself, such as the option that asked for it.
static TRAILER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r" \[-[^\]]*\]$| \(first use in this function\)| \(detected at line \d+\)")
});

static QUOTED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"‘([^’]*)’|`([^`]*)`|\B'([^']+)'|\b\d+\b"));

/// Where a message goes on to particulars.
static PARTICULARS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r" before |, found |[;.] [dD]id you mean| \{aka | is public, should| might not have")
});

static WANTS_SEMICOLON: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^';' expected|^expected (?:one of )?(?:\S+ (?:or )?)*?['‘`];['’`]"));

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

pub struct FirstError {
    pub place: Location,
    pub error: Option<CompileError>,
}

pub fn counts_warnings_as_errors(output: &str) -> bool {
    let signs = [
        "[-Werror",
        "implied by `-D ",
        "line with `-D ",
        JAVACS_WERROR,
    ];
    signs.iter().any(|sign| output.contains(sign))
}

pub fn first_error(output: &str, own: &Files) -> Option<FirstError> {
    let mut places = Vec::from_iter(PLACE.captures_iter(output));
    if output.contains(JAVACS_WERROR) {
        places.extend(FATAL_WARNING.captures_iter(output));
    }

    for found in places {
        let (_, [path, line]) = found.extract();
        let file = path.trim_start_matches("./");
        let (Some(source), Ok(line)) = (own.get(file), line.parse::<u32>()) else {
            continue;
        };

        let source = source.text().unwrap_or_default();
        let code = source.lines().nth(line.saturating_sub(1) as usize);
        let complaint = Complaint::at(output, &found);
        let file = escape(file);
        return Some(FirstError {
            place: Location { file, line },
            error: complaint.map(|it| it.classified(code.unwrap_or_default())),
        });
    }
    None
}

struct Complaint<'a> {
    message: &'a str,
    /// From 1.
    column: Option<usize>,
}

impl<'a> Complaint<'a> {
    /// `found` is a match of a place in `output`.
    fn at(output: &'a str, found: &Captures) -> Option<Complaint<'a>> {
        let (head, [_, line]) = found.extract();
        let whole = found.get(0)?;
        let (before, after) = (&output[..whole.start()], &output[whole.end()..]);
        let mut lines = after.lines();
        let rest = lines.next().unwrap_or_default();

        if head.trim_start().starts_with("-->") {
            let (_, message) = before.lines().next_back()?.split_once(": ")?;
            let column = rest.trim_start_matches(':').parse().ok();
            return Some(Complaint { message, column });
        }
        if head.trim_start().starts_with("File ") {
            let message = lines.find(|line| !line.starts_with(' '))?;
            let column = None;
            return Some(Complaint { message, column });
        }

        let (_, given) = head.rsplit_once(&format!(":{line}:"))?;
        let given = given.split(':').next().and_then(|it| it.parse().ok());
        let pointed_to = lines.nth(1).and_then(|caret| caret.find('^'));
        Some(Complaint {
            message: rest.strip_prefix(": ")?,
            column: given.or(pointed_to.map(|it| it + 1)),
        })
    }

    /// `code` is the line at which the error is.
    fn classified(&self, code: &str) -> CompileError {
        let message = TRAILER.replace_all(self.message, "");
        if let Some(missing) = self.missing_semicolon(code) {
            return missing;
        }
        if message.contains("loop initial declarations") || message.contains("in for loop is a C99")
        {
            return CompileError::DeclarationInLoop;
        }
        if message.contains("mixed declarations and code")
            || message.contains("mixing declarations and code")
        {
            return CompileError::LateDeclaration;
        }
        let is_at_comment = message.contains("before '/' token") && code.contains("//");
        if message.contains("C++ style comments") || is_at_comment {
            return CompileError::LineComment;
        }

        CompileError::Other {
            gist: clip(gist(&message), 120),
            message: clip(&*message, 160),
        }
    }

    /// A compiler also asks for a `;` in the middle of a line, where the mistake is seldom that.
    fn missing_semicolon(&self, code: &str) -> Option<CompileError> {
        let is_at_a_brace = self.message.contains("before '{'");
        let wanted = self.message.split(" before ").next()?;
        if !WANTS_SEMICOLON.is_match(wanted) || is_at_a_brace {
            return None;
        }

        // gcc counts a tab up to the next stop, and the others as one column.
        let column = self.column?;
        let indent = &code[..code.len() - code.trim_start().len()];
        if [indent.len(), width(indent)].contains(&column.saturating_sub(1)) {
            return Some(CompileError::MissingSemicolon { is_before: true });
        }

        let statement = code.split("//").next()?.split("/*").next()?;
        let statement = statement.trim_end_matches([' ', '\t', '\r', '}']);
        let ends = [statement.chars().count(), width(statement)];
        let is_at_end = ends.iter().any(|end| column.abs_diff(*end) <= 1);
        let is_in_for = statement.trim_start().starts_with("for") && code.matches(';').count() < 2;
        let lacks_it = is_in_for || (is_at_end && !statement.ends_with(';'));
        lacks_it.then_some(CompileError::MissingSemicolon { is_before: false })
    }
}

fn width(code: &str) -> usize {
    code.chars().fold(0, |so_far, c| match c {
        '\t' => so_far + 8 - so_far % 8,
        _ => so_far + 1,
    })
}

/// A message without the names and numbers that differ from student to student.
fn gist(message: &str) -> String {
    let general = match PARTICULARS.find(message) {
        Some(found) if found.as_str() == " might not have" => {
            return "a variable might not have been initialized".into();
        }
        Some(found) if found.as_str() == " is public, should" => {
            return "a public class is not named as its file is".into();
        }
        Some(found) => &message[..found.start()],
        None => message,
    };

    let without_names = QUOTED.replace_all(general, |found: &Captures| {
        match found[0].contains(char::is_alphanumeric) {
            true => "…".to_owned(),
            false => found[0].to_owned(),
        }
    });
    without_names.into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::Blob;

    fn error_in(file: &str, source: &str, output: &str) -> CompileError {
        let own = Files::from([(file.into(), Blob::new(source))]);
        first_error(output, &own).unwrap().error.unwrap()
    }

    #[test]
    fn a_semicolon_is_missing_only_at_the_end_of_a_line() {
        let here = CompileError::MissingSemicolon { is_before: false };
        let before = CompileError::MissingSemicolon { is_before: true };
        for (code, error, wanted) in [
            ("\tn = 1", "14: error: expected ';' before 'f'", Some(&here)),
            (
                "\tf();",
                "9: error: expected ',' or ';' before 'f'",
                Some(&before),
            ),
            (
                "n = 1 /* a */",
                "6: error: expected ';' after expression",
                Some(&here),
            ),
            (
                "for (i = 0; i < n i++)",
                "18: error: expected ';' before 'i'",
                Some(&here),
            ),
            (
                "int my n;",
                "8: error: expected '=', ',', ';' or 'asm' before 'n'",
                None,
            ),
            ("else (n)", "9: error: expected ';' before '{' token", None),
            ("f(n", "4: error: expected ')' before ';' token", None),
        ] {
            let found = error_in("a.c", code, &format!("a.c:1:{error}\n"));
            let is_other = matches!(found, CompileError::Other { .. });
            assert_eq!((!is_other).then_some(&found), wanted, "{code}");
        }

        let javac = "A.java:1: error: ';' expected\n  n = 1\n       ^\n";
        assert_eq!(error_in("A.java", "  n = 1", javac), here);
        let rustc = "error: expected `;`, found `f`\n --> a.rs:1:6\n";
        assert_eq!(error_in("a.rs", "n = 1", rustc), here);
    }

    #[test]
    fn one_mistake_has_one_gist_whatever_the_students_names() {
        for (file, output, wanted) in [
            (
                "a.c",
                "a.c:1:1: error: 'sum' undeclared (first use in this function); did you mean 's'?",
                "… undeclared",
            ),
            (
                "a.c",
                "a.c:1:1: error: unused variable 'n' [-Werror=unused-variable]",
                "unused variable …",
            ),
            (
                "a.rs",
                "error[E0425]: cannot find value `n` in this scope\n --> a.rs:1:1",
                "cannot find value … in this scope",
            ),
            (
                "a.py",
                "  File \"a.py\", line 1\n    if n\n        ^\nSyntaxError: expected ':'\n",
                "SyntaxError: expected ':'",
            ),
        ] {
            let CompileError::Other { gist, .. } = error_in(file, "", output) else {
                panic!("{output}");
            };
            assert_eq!(gist, wanted);
        }
    }
}
