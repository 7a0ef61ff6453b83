//! Takes hidden tests out of a suite's files, with the helpers and the data that only they name.
//! Each line that stays keeps its number.

use crate::language::framework::{Definition, Found, Framework, Place, definitions_at, words_in};
use crate::store::{Blob, Files};
use crate::support::error::Result;
use crate::support::files::base_name;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;

/// What is left of a suite.
pub struct View<'a> {
    pub files: Files,
    /// Those of the tests that were to go which could not.
    pub stuck: Vec<&'a Found>,
}

/// `others` is the text of the code that runs with the tests, which may read their data too.
pub fn view_of<'a>(
    framework: &Framework,
    files: &Files,
    kept: &[&Found],
    unwanted: &[&'a Found],
    others: &str,
) -> Result<View<'a>> {
    let mut suite = Editor {
        files: BTreeMap::new(),
        companions: framework.companions,
    };
    for (name, blob) in files {
        suite.files.insert(name, File::read(name, blob, framework)?);
    }

    for test in kept {
        suite.keep(test);
    }
    let mut stuck = unwanted.to_vec();
    stuck.retain(|test| !suite.cut(test));
    suite.cut_hooks_of_emptied_classes(&[kept, unwanted].concat());
    while suite.cut_unused_definitions() || suite.drop_unused_files(others) {}
    stuck.retain(|test| suite.files.get(&test.file).is_some_and(|it| !it.is_dropped));

    let mut view = Files::new();
    for (name, file) in suite.files.iter().filter(|(_, file)| !file.is_dropped) {
        let blob = if file.cuts.is_empty() {
            files[*name].clone()
        } else {
            Blob::new(file.what_is_left())
        };
        view.insert(name.to_string(), blob);
    }
    Ok(View { files: view, stuck })
}

struct Editor<'a> {
    files: BTreeMap<&'a String, File>,
    companions: &'a [&'a str],
}

#[derive(Default)]
struct File {
    /// Empty for a file that is no text.
    text: String,
    is_source: bool,
    definitions: Vec<Definition>,
    /// Where the tests that stay are written.
    kept: Vec<Range<usize>>,
    has_kept_test: bool,
    has_unwanted_test: bool,
    /// Indices into `definitions`.
    cuts: BTreeSet<usize>,
    is_dropped: bool,
}

impl Editor<'_> {
    fn keep(&mut self, test: &Found) {
        if let Some(file) = self.files.get_mut(&test.file) {
            file.has_kept_test = true;
        }
        for place in &test.places {
            if let Some(file) = self.files.get_mut(&place.file) {
                file.has_kept_test = true;
                let found = file.definitions_at(place).into_iter();
                let spans: Vec<_> = found.map(|it| file.definitions[it].bytes.clone()).collect();
                file.kept.extend(spans);
            }
        }
    }

    /// Says whether any of it could be cut.
    fn cut(&mut self, test: &Found) -> bool {
        if let Some(file) = self.files.get_mut(&test.file) {
            file.has_unwanted_test = true;
        }

        let mut is_cut = false;
        for place in &test.places {
            let Some(file) = self.files.get_mut(&place.file) else {
                continue;
            };
            for index in file.definitions_at(place) {
                if !file.holds_a_kept_test(index) {
                    file.cuts.insert(index);
                    is_cut = true;
                }
            }
        }
        is_cut
    }

    /// A class with no test left stays if a list of classes names it. Its set-up may hold answers,
    /// and goes unless another class inherits from it.
    fn cut_hooks_of_emptied_classes(&mut self, tests: &[&Found]) {
        let inherited = tests.iter().filter_map(|test| test.places.get(1));
        let bases: Vec<&[String]> = inherited.map(|it| outer_of(&it.names)).collect();

        for file in self.files.values_mut() {
            let mut emptied = Vec::new();
            for (index, class) in file.definitions.iter().enumerate() {
                let is_base = bases.contains(&&class.names[..]);
                if file.holds_a_cut(index) && !file.holds_a_kept_test(index) && !is_base {
                    emptied.push(&class.names[..]);
                }
            }
            for (index, member) in file.definitions.iter().enumerate() {
                if member.is_used_unnamed && emptied.contains(&outer_of(&member.names)) {
                    file.cuts.insert(index);
                }
            }
        }
    }

    fn removed_text(&self) -> String {
        self.files.values().map(File::what_is_gone).collect()
    }

    /// Cuts each definition that only what is gone has named, and says whether there was one.
    fn cut_unused_definitions(&mut self) -> bool {
        let removed = self.removed_text();
        let removed = words_in(&removed);

        // How often each word is left, outside the definitions that have it as their name.
        let mut uses: HashMap<String, isize> = HashMap::new();
        for file in self
            .files
            .values()
            .filter(|it| it.is_source && !it.is_dropped)
        {
            for word in each_word(&file.what_is_left()) {
                *uses.entry(word.to_owned()).or_default() += 1;
            }
            for index in file.candidates() {
                let name = file.definitions[index].name();
                let own = file.left_of(file.definitions[index].bytes.clone());
                *uses.entry(name.to_owned()).or_default() -=
                    each_word(&own).filter(|word| *word == name).count() as isize;
            }
        }

        let mut has_cut = false;
        for file in self.files.values_mut().filter(|it| !it.is_dropped) {
            for index in file.candidates() {
                let name = file.definitions[index].name();
                if uses[name] <= 0 && (removed.contains(name) || file.holds_a_cut(index)) {
                    has_cut |= file.cuts.insert(index);
                }
            }
        }
        has_cut
    }

    /// The same for whole files.
    fn drop_unused_files(&mut self, others: &str) -> bool {
        let removed = self.removed_text();
        let mut left = BTreeMap::new();
        for (name, file) in self.files.iter().filter(|(_, file)| !file.is_dropped) {
            left.insert(name.as_str(), file.what_is_left());
        }

        let mut unused = Vec::new();
        for (name, file) in &self.files {
            if file.is_dropped || file.has_kept_test || self.companions.contains(&base_name(name)) {
                continue;
            }
            let elsewhere = left.iter().filter(|(other, _)| *other != name);
            let elsewhere: Vec<&str> = elsewhere.map(|(_, text)| text.as_str()).collect();

            let is_named = elsewhere.iter().any(|text| file.is_named_in(text, name))
                || (!file.is_source && file.is_named_in(others, name));
            let was_named = file.has_unwanted_test
                || file.is_named_in(&removed, name)
                || self.is_in_a_folder_named_only_in(&removed, name, &elsewhere);
            if was_named && !is_named {
                unused.push(*name);
            }
        }

        for name in &unused {
            self.files.entry(name).and_modify(|it| it.is_dropped = true);
        }
        !unused.is_empty()
    }

    fn is_in_a_folder_named_only_in(&self, removed: &str, name: &str, left: &[&str]) -> bool {
        name.match_indices('/').any(|(end, _)| {
            let folder = base_name(&name[..end]);
            let mut inside = self
                .files
                .iter()
                .filter(|(it, _)| it.starts_with(&name[..=end]));
            has_word(removed, folder)
                && !left.iter().any(|text| has_word(text, folder))
                && !inside.any(|(_, file)| file.has_kept_test)
        })
    }
}

impl File {
    fn read(name: &str, blob: &Blob, framework: &Framework) -> Result<File> {
        // To write a file in another encoding back would change it.
        let (text, is_utf8) = match String::from_utf8(blob.bytes()?) {
            Ok(text) => (text, true),
            Err(_) => (blob.text()?, false),
        };
        let outline = (framework.outline)(name, &text);
        Ok(File {
            is_source: outline.is_some(),
            definitions: outline.filter(|_| is_utf8).unwrap_or_default(),
            text: if text.contains('\0') {
                String::new()
            } else {
                text
            },
            ..File::default()
        })
    }

    fn definitions_at(&self, place: &Place) -> Vec<usize> {
        definitions_at(&self.definitions, &self.text, place)
    }

    fn holds_a_kept_test(&self, index: usize) -> bool {
        let own = &self.definitions[index].bytes;
        self.kept.iter().any(|test| holds(own, test))
    }

    fn holds_a_cut(&self, index: usize) -> bool {
        let own = &self.definitions[index].bytes;
        self.cuts
            .iter()
            .any(|it| holds(own, &self.definitions[*it].bytes))
    }

    /// The definitions that go if nothing names them. A member of a helper class is never one, since
    /// the code under test may call it.
    fn candidates(&self) -> Vec<usize> {
        let mut candidates = Vec::new();
        for (index, own) in self.definitions.iter().enumerate() {
            let mut around = (0..index)
                .rev()
                .filter(|it| holds(&self.definitions[*it].bytes, &own.bytes));
            let is_gone =
                self.cuts.contains(&index) || around.clone().any(|it| self.cuts.contains(&it));
            let is_beside_tests = around
                .next()
                .is_none_or(|it| self.holds_a_kept_test(it) || self.holds_a_cut(it));

            if !is_gone && is_beside_tests && !own.is_used_unnamed && !self.holds_a_kept_test(index)
            {
                candidates.push(index);
            }
        }
        candidates
    }

    fn is_named_in(&self, text: &str, name: &str) -> bool {
        let base = base_name(name.trim_end_matches("/mod.rs"));
        match base.split('.').next() {
            Some(stem) if self.is_source => has_word(text, stem),
            _ => text.contains(base),
        }
    }

    fn what_is_left(&self) -> String {
        self.left_of(0..self.text.len())
    }

    fn left_of(&self, bytes: Range<usize>) -> String {
        let mut left = String::new();
        let mut done = bytes.start;
        for cut in self.cuts.iter().map(|index| &self.definitions[*index]) {
            if cut.bytes.start < done || cut.bytes.end > bytes.end {
                continue;
            }
            let comments = cut.comments_from.max(done);
            left += &self.text[done..comments];

            // What stands in its place must have its indentation.
            let gap = self.text[comments..cut.bytes.start].rsplit_once('\n');
            if let Some((lines, indentation)) = gap {
                left += &"\n".repeat(lines.matches('\n').count() + 1);
                left.extend(indentation.chars().filter(|c| c.is_whitespace()));
            }
            left += cut.stub;
            left.extend(self.text[cut.bytes.clone()].matches('\n'));
            done = cut.bytes.end;
        }
        left + &self.text[done..bytes.end]
    }

    fn what_is_gone(&self) -> String {
        if self.is_dropped {
            return self.text.clone() + "\n";
        }
        let cuts = self.cuts.iter().map(|index| &self.definitions[*index]);
        cuts.flat_map(|cut| [&self.text[cut.bytes.clone()], "\n"])
            .collect()
    }
}

fn outer_of(names: &[String]) -> &[String] {
    names.split_last().map_or(&[], |(_, outer)| outer)
}

fn holds(outer: &Range<usize>, inner: &Range<usize>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

fn each_word(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
}

/// A name such as `big-data` is several words, and is looked for as it is.
fn has_word(text: &str, name: &str) -> bool {
    if each_word(name).count() > 1 {
        return text.contains(name);
    }
    each_word(text).any(|word| word == name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Language;

    fn test_at(file: &str, names: &[&str]) -> Found {
        let place = Place {
            file: file.into(),
            line: None,
            names: crate::support::text::owned(names),
        };
        Found {
            file: file.into(),
            places: vec![place],
            ..Found::default()
        }
    }

    fn public(files: &[(&str, &str)], kept: &Found, hidden: &Found) -> (Files, usize) {
        let framework = Language::named("python").framework("pytest").unwrap();
        let files = files
            .iter()
            .map(|(name, text)| (name.to_string(), Blob::new(text)));
        let view = view_of(framework, &files.collect(), &[kept], &[hidden], "").unwrap();
        (view.files, view.stuck.len())
    }

    #[test]
    fn what_only_a_hidden_test_names_goes_with_it() {
        let tests = "from data import BIG\nSMALL = 1\ndef helper():\n    return open('secret.txt')\n\
                     class T:\n    # the tricky one\n    def hidden(self):\n        \
                     helper(BIG, SMALL)\n    def shown(self):\n        SMALL, 'open.txt'\n";
        let files = [
            ("t.py", tests),
            ("data.py", "BIG = 99\n"),
            ("secret.txt", "x"),
            ("open.txt", "y"),
        ];
        let (shown, hidden) = (
            test_at("t.py", &["T", "shown"]),
            test_at("t.py", &["T", "hidden"]),
        );
        let (view, stuck) = public(&files, &shown, &hidden);

        assert_eq!(
            (Vec::from_iter(view.keys()), stuck),
            (vec![&"open.txt".into(), &"t.py".into()], 0)
        );
        assert_eq!(
            view["t.py"].text().unwrap(),
            "\nSMALL = 1\n\n\nclass T:\n    \n    pass\n\n    def shown(self):\n        SMALL, 'open.txt'\n"
        );
    }

    #[test]
    fn so_do_the_set_up_of_a_class_that_a_list_names_and_a_table_of_several_statements() {
        let tests = "import sys\nsys.path.append('.')\nROWS = [11]\nROWS += [22]\nROWS.append(33)\n\
                     for n in (44, 55):\n    ROWS[0] = n\ndef shown(): pass\nclass H:\n    \
                     def setUp(self): self.big = 66\n    def hidden(self): sys, ROWS\nALL = [H]\n";
        let (shown, hidden) = (
            test_at("t.py", &["shown"]),
            test_at("t.py", &["H", "hidden"]),
        );
        let left = public(&[("t.py", tests)], &shown, &hidden).0["t.py"]
            .text()
            .unwrap();

        assert!(!left.contains(|c: char| c.is_ascii_digit()), "{left}");
        assert!(
            left.contains("import sys\nsys.path.append") && left.contains("class H"),
            "{left}"
        );
    }

    #[test]
    fn a_definition_that_a_public_test_shares_is_stuck() {
        let both = test_at("t.py", &["test_each"]);
        let (view, stuck) = public(&[("t.py", "def test_each(x): pass\n")], &both, &both);
        assert_eq!((view.len(), stuck), (1, 1));
    }
}
