//! Finds the system headers that a C++ source includes before anything else, which are safe to precompile.
//!
//! A header that the file did not ask for would let a forgotten `#include` through, and one that is moved above a
//! macro could mean something else. So the search ends at the first thing that is not an include or an include guard.

use regex::Regex;
use std::collections::HashSet;
use std::sync::LazyLock;

/// Space and comments, and then a system include, a local include, an include guard or `#pragma once`.
static NEXT: LazyLock<Regex> = LazyLock::new(|| {
    let directives = [
        r"include[ \t]*<([a-z_+./]+)>",
        r#"include[ \t]*"([\w.]+)""#,
        r"ifndef[ \t]+([A-Za-z]\w*_(?:H|HPP|H_|H_INCLUDED))[ \t]*\n\s*#[ \t]*define[ \t]+(\w+)",
        r"pragma[ \t]+once",
    ];
    let pattern = format!(
        r"\A(?:\s|//[^\n\\?]*\n|/\*(?:[^*\\]|\*+[^*/\\])*\*+/)*#[ \t]*(?:{})[ \t]*(?://[^\n\\?]*)?\n",
        directives.join("|")
    );
    Regex::new(&pattern).expect("a valid pattern")
});

/// The headers, in their order. `read` gives a file of the same folder.
pub fn leading_includes(name: &str, read: impl Fn(&str) -> Option<String>) -> Vec<String> {
    let (mut headers, mut seen) = (Vec::new(), HashSet::from([name.to_owned()]));
    let (mut text, mut at) = (
        read(name)
            .filter(|_| !name.contains('/'))
            .unwrap_or_default(),
        0,
    );
    while let Some(found) = NEXT.captures(&text[at..]) {
        at += found[0].len();
        let group = |index| found.get(index).map(|group| group.as_str().to_owned());
        match (group(1), group(2), group(3)) {
            (Some(header), ..) => headers.push(header),
            // What follows a local header comes after all of its code, so the search goes into it and never comes back.
            (_, Some(local), _) if seen.insert(local.clone()) => {
                (text, at) = (read(&local).unwrap_or_default(), 0)
            }
            (_, _, Some(guard))
                if Some(&guard) == group(4).as_ref() && seen.insert(guard.clone()) => {}
            (None, None, None) => {}
            _ => break,
        }
    }
    headers
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_headers_that_come_before_all_else_are_taken() {
        let header = "// A.\n#ifndef A_H\n#define A_H\n/* b * c */ #include <vector>\nclass A;\n#include <set>\n#endif\n";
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
