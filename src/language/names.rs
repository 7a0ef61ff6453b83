//! How a spec's globs and a source's text name files.

use crate::support::files::base_name;

/// Whether a file's name is `pattern`, or matches it as a glob in which `*` stays within one
/// folder.
pub fn matches(pattern: &str, name: &str) -> bool {
    if pattern == name {
        return true;
    }
    if !pattern.contains(['*', '?', '[']) {
        return false;
    }

    let options = glob::MatchOptions {
        case_sensitive: true,
        require_literal_separator: true,
        require_literal_leading_dot: true,
    };
    glob::Pattern::new(pattern).is_ok_and(|glob| glob.matches_with(name, options))
}

/// Whether source text in any language names a file in quotes, or declares or imports it as a
/// module or a class. It may err, but only towards yes.
pub fn refers_to(text: &str, name: &str) -> bool {
    let base = base_name(name);
    if text.contains(&format!("{base}\"")) || text.contains(&format!("{base}'")) {
        return true;
    }
    // A header is only ever named in quotes.
    if name.ends_with(".h") {
        return false;
    }

    let file = base_name(name.trim_end_matches("/mod.rs"));
    let module = file.split('.').next().unwrap_or(file);
    text.lines().any(|line| declares(line, module))
}

fn declares(line: &str, module: &str) -> bool {
    let line = line.trim_start();
    if ["//", "# ", "* "]
        .iter()
        .any(|comment| line.starts_with(comment))
    {
        return false;
    }

    // The second search goes on from where the first ended.
    let mut words = line
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty());
    words.any(|word| ["mod", "import", "from", "class"].contains(&word))
        && words.any(|word| word == module)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_stays_in_its_folder_and_skips_hidden_files() {
        assert!(matches("*.c", "a.c") && matches("src/**/*.rs", "src/a/b.rs"));
        assert!(!matches("*.c", "old/a.c") && !matches("*.c", ".a.c"));
        assert!(matches("a[1].c", "a[1].c"));
    }

    #[test]
    fn a_file_is_referred_to_by_code_and_not_by_a_comment() {
        assert!(refers_to("#include \"lib/list.h\"", "list.h"));
        assert!(refers_to("pub mod list;", "list/mod.rs"));
        assert!(refers_to("from list import Node", "list.py"));
        assert!(!refers_to("# import list\nlist = []", "list.py"));
    }
}
