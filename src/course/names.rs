//! Compares the names of people, groups and columns, as different systems spell them.

use crate::support::text::letters;

/// The [`letters`] of a name, with a dash wherever two numbers would run together. So "Team 1-11"
/// is spelt like "team_1_11", and unlike "Team 11-1".
pub fn spelling(name: &str) -> String {
    let mut spelt = String::new();
    for word in name.split(|c: char| !c.is_alphanumeric()) {
        let word = letters(word);
        if spelt.ends_with(char::is_numeric) && word.starts_with(char::is_numeric) {
            spelt.push('-');
        }
        spelt += &word;
    }
    spelt
}

/// The spelling of a name, starting from each of its words. "Pat Sample", "Sample, Pat" and
/// Canvas's "samplepat" share one key. The first key is the name as it is written.
pub fn name_keys(name: &str) -> Vec<String> {
    const MOST_KEYS: usize = 6;
    let mut words: Vec<&str> = name
        .split(|c: char| c.is_whitespace() || ",_".contains(c))
        .filter(|word| word.contains(char::is_alphanumeric))
        .collect();

    let mut keys = Vec::new();
    for _ in 0..words.len().min(MOST_KEYS) {
        keys.push(spelling(&words.join(" ")));
        words.rotate_left(1);
    }
    keys
}

pub fn same_name(a: &str, b: &str) -> bool {
    let of_b = keys_with_and_without_accents(b);
    let of_a = keys_with_and_without_accents(a);
    of_a.iter().any(|key| of_b.contains(key))
}

/// Some systems drop the letters that are not ASCII.
fn keys_with_and_without_accents(name: &str) -> Vec<String> {
    let ascii = name.replace(|c: char| !c.is_ascii(), "");
    [name_keys(name), name_keys(&ascii)].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_never_run_together() {
        assert_eq!(spelling("Équipe 1.11"), spelling("equipe_1_11"));
        assert_eq!(spelling("Lab 1"), spelling("lab1"));
        assert!(!same_name("Team 1-11", "Team 11-1"));
        assert!(!same_name("Team 1 11", "Team 111"));
    }
}
