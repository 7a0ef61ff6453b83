//! The tests, functions and constants of a C++ test file. A test is a macro, which no grammar can
//! parse, so this goes by brackets alone.

use super::guards::is_frameworks;
use crate::language::c_family::sanitizer::is_code;
use crate::language::framework::Definition;
use regex::{Match, Regex};
use std::sync::LazyLock;

/// A definition with one of these words is of use though nothing names it.
const OTHER_ROLES: [&str; 5] = ["operator", "namespace", "main", "PrintTo", "StringMaker"];

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        r"//[^\n]*|/\*(?s:.*?)\*/",
        r"(?m:^)[ \t]*#(?:\\\r?\n|[^\n])*",
        r#"(?:u8|[uUL])?R"(?:\((?s:.*?)\)|[^\s()"]+\((?s:.*?)\)[^\s()"]+)""#,
        r#""(?:\\(?s:.)|[^"\\\n])*""#,
        r"\d[\w.']*|'(?:\\.|[^'\\\n])*'",
        r"\w+|::|\S",
    ];
    Regex::new(&forms.join("|")).expect("a valid pattern")
});

pub fn definitions(name: &str, text: &str) -> Option<Vec<Definition>> {
    if !is_code(name) || is_frameworks(name) {
        return None;
    }

    let mut found = Vec::new();
    let mut item: Vec<Match> = Vec::new();
    let mut comments_from = None;
    let mut depth = 0usize;
    let mut tokens = TOKEN.find_iter(text).peekable();
    while let Some(token) = tokens.next() {
        let word = token.as_str().trim_start();
        if is_comment(word) {
            comments_from = comments_from.or(item.is_empty().then_some(token.start()));
            continue;
        }
        if word.starts_with('#') {
            if item.is_empty() {
                found.extend(macro_in(token, comments_from.take()));
            }
            continue;
        }

        // What a namespace holds counts as being at the top.
        if depth == 0 && (word == "}" || (word == "{" && opens_a_namespace(&item))) {
            (item, comments_from) = (Vec::new(), None);
            continue;
        }
        item.push(token);
        match word {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            _ => {}
        }

        let next = tokens.peek().map_or("", Match::as_str);
        let ends_a_body = word == "}" && ![";", ",", "(", "{"].contains(&next);
        if depth == 0 && (word == ";" || ends_a_body) {
            let mut end = token.end();
            if let Some(comment) = tokens.next_if(|it| is_on_line_of(it, token, text)) {
                end = comment.end();
            }
            found.push(definition(&item, comments_from.take(), end));
            item.clear();
        }
    }
    Some(found)
}

fn is_comment(word: &str) -> bool {
    word.starts_with("//") || word.starts_with("/*")
}

fn is_on_line_of(comment: &Match, code: Match, text: &str) -> bool {
    is_comment(comment.as_str()) && !text[code.end()..comment.start()].contains('\n')
}

fn opens_a_namespace(item: &[Match]) -> bool {
    match Vec::from_iter(item.iter().map(Match::as_str))[..] {
        ["namespace", ..] | ["inline", "namespace", ..] => true,
        ["extern", language] => language.starts_with('"'),
        _ => false,
    }
}

fn macro_in(directive: Match, comments_from: Option<usize>) -> Option<Definition> {
    let rest = directive.as_str().trim_start_matches([' ', '\t', '#']);
    let rest = rest.strip_prefix("define")?.trim_start();
    let name = rest
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .next()?;
    Some(Definition {
        names: vec![name.to_owned()],
        bytes: directive.range(),
        comments_from: comments_from.unwrap_or(directive.start()),
        is_used_unnamed: false,
        is_set_up: false,
        stub: "",
    })
}

fn definition(item: &[Match], comments_from: Option<usize>, end: usize) -> Definition {
    let words: Vec<&str> = item.iter().map(Match::as_str).collect();
    let first_sign = words
        .iter()
        .position(|it| ["(", "=", "{", "[", ";", ":"].contains(it));
    let before_sign = &words[..first_sign.unwrap_or(words.len())];

    // The values of a family of GoogleTest's go with its fixture.
    let name = match words[..] {
        [first, "(", _, ",", fixture, ..] if first.starts_with("INSTANTIATE_") => fixture,
        [first, "(", fixture, ..] if first.starts_with("TYPED_TEST_") => fixture,
        _ => before_sign.last().copied().unwrap_or_default(),
    };
    let is_macro = before_sign.len() == 1 && before_sign[0] == name;
    let is_member = before_sign.iter().rev().nth(1) == Some(&"::");
    let has_other_role = before_sign.iter().any(|word| OTHER_ROLES.contains(word));

    Definition {
        names: vec![name.to_owned()],
        bytes: item[0].start()..end,
        comments_from: comments_from.unwrap_or(item[0].start()),
        is_used_unnamed: is_macro || is_member || has_other_role,
        is_set_up: false,
        stub: "",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_in_strings_and_comments_do_not_count() {
        let text = "#define N 3\nnamespace {\nconst int big[] = {1'000, '}'};\n}\n\
                    TEST_CASE(\"a }\", \"[b]\") { /* } */ f(R\"(\")\"); } // note\n\
                    struct F : G { int x; };\nINSTANTIATE_TEST_SUITE_P(A, F, Values(1));\n";
        let found = definitions("t.cpp", text).unwrap();

        let names: Vec<&str> = found.iter().map(Definition::name).collect();
        assert_eq!(names, ["N", "big", "TEST_CASE", "F", "F"]);
        assert!(text[found[2].bytes.clone()].ends_with("; } // note"));
    }
}
