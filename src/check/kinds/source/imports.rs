//! The rule on what a file may include or import.

use super::breach::Breach;
use crate::language::syntax::{Grammar, OwnCode, Parsed, line};
use crate::results::{SourceMistake, Verdict};
use crate::support::text;

pub fn check(
    grammar: &dyn Grammar,
    parsed: &Parsed,
    allowed: &[String],
    own: &OwnCode,
) -> Vec<Breach> {
    let mut breaches = Vec::new();

    // The parts of an import are no imports of their own.
    let mut end_of_last = 0;
    for node in parsed.nodes() {
        if node.start_byte() < end_of_last {
            continue;
        }

        for import in grammar.imports(parsed, node) {
            end_of_last = node.end_byte();
            if allowed.iter().any(|entry| permits(entry, &import))
                || grammar.is_own_import(&import, own)
            {
                continue;
            }

            let verdict = Verdict::of(SourceMistake::Import {
                name: text::clip(import, 60),
            })
            .text(format!("Allowed here: {}.", text::list(allowed)));
            breaches.push(Breach {
                line: line(node),
                verdict,
            });
            break;
        }
    }
    breaches
}

/// Whether an entry of the spec's list is this import, or a module that holds it.
fn permits(entry: &str, import: &str) -> bool {
    let Some(rest) = import.strip_prefix(entry.trim_matches(['<', '>', '"'])) else {
        return false;
    };

    // `string.h` is no part of `string`, as `os.path` is of `os`.
    let is_header = import.ends_with(".h") || import.ends_with(".hpp");
    rest.is_empty() || rest.starts_with("::") || (rest.starts_with('.') && !is_header)
}
