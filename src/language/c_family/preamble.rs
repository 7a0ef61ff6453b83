//! Finds the system headers that a C++ source includes before anything else, which are safe to
//! precompile.
//!
//! A header that the file did not ask for would let a forgotten `#include` through, and one that is
//! moved above a macro could mean something else. So the search ends at the first thing that is not
//! an include or an include guard.

use regex::Regex;
use std::collections::HashSet;
use std::sync::LazyLock;

/// Space and comments, and then one of the directives that may stand in a preamble.
static NEXT_DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
    let space_and_comments = r"(?:\s|//[^\n\\?]*\n|/\*(?:[^*\\]|\*+[^*/\\])*\*+/)*";
    let system = r"include[ \t]*<(?<system>[a-z0-9_+./]+)>";
    let local = r#"include[ \t]*"(?<local>[\w.]+)""#;
    let guard = r"ifndef[ \t]+(?<guard>[A-Za-z]\w*_(?:H|HPP|H_|H_INCLUDED))[ \t]*\n";
    let define = r"\s*#[ \t]*define[ \t]+(?<defined>\w+)";
    let once = r"pragma[ \t]+once";
    let line_end = r"[ \t]*(?://[^\n\\?]*)?\n";

    let directive = format!("{system}|{local}|{guard}{define}|{once}");
    let pattern = format!(r"\A{space_and_comments}#[ \t]*(?:{directive}){line_end}");
    Regex::new(&pattern).expect("a valid pattern")
});

/// The headers, in their order. `read` gives a file by its path.
pub fn leading_includes(name: &str, read: impl Fn(&str) -> Option<String>) -> Vec<String> {
    let mut headers = Vec::new();
    let folder = &name[..name.rfind('/').map_or(0, |slash| slash + 1)];

    // The files and the guards so far. One that comes again would be skipped by the compiler.
    let mut seen = HashSet::from([name.to_owned()]);
    let mut text = read(name).unwrap_or_default();
    let mut at = 0;
    while let Some(found) = NEXT_DIRECTIVE.captures(&text[at..]) {
        at += found[0].len();

        if let Some(header) = found.name("system") {
            headers.push(header.as_str().to_owned());
        } else if let Some(guard) = found.name("guard") {
            if guard.as_str() != &found["defined"] || !seen.insert(guard.as_str().to_owned()) {
                break;
            }
        } else if let Some(local) = found.name("local") {
            let local = format!("{folder}{}", local.as_str());
            if !seen.insert(local.clone()) {
                break;
            }
            // What follows a local header comes after all of its code. So the search goes into it,
            // and never comes back.
            text = read(&local).unwrap_or_default();
            at = 0;
        }
    }
    headers
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_headers_that_come_before_all_else_are_taken() {
        let header = "// A.\n#ifndef A_H\n#define A_H\n/* b * c */ #include <vector>\nclass A;\n\
            #include <set>\n#endif\n";
        let cases = [
            (
                "#include <map> // m\n#include \"a.h\"\n#include <list>\n",
                "map vector",
            ),
            (
                "#include <map>\n#define private public\n#include <list>\n",
                "map",
            ),
            ("#ifndef NDEBUG\n#define NDEBUG\n#include <cassert>\n", ""),
            (
                "// #include <map>\n/*\n#include <set>\n*/\n#include <list>\n",
                "list",
            ),
            ("// goes on \\\n#include <map>\n", ""),
            ("#ifndef A_H\n#define A_H\n#include \"a.h\"\n", ""),
            ("#if 0\n#include <map>\n#endif\n", ""),
        ];
        for (source, expected) in cases {
            let read = |name: &str| Some(if name == "a.h" { header } else { source }.to_owned());
            assert_eq!(
                super::leading_includes("a.cpp", read).join(" "),
                expected,
                "{source}"
            );
        }
    }
}
