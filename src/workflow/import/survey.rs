//! Sorts a project's files into its tests, its solution, and what each of those needs.

use super::scripts::Scripts;
use crate::language::framework::{Framework, words_in};
use crate::language::{BUILT_IN, BuiltIn, matches};
use crate::store::{Files, overlay};
use crate::support::error::Result;
use crate::support::files::base_name;

const SOLUTION_FOLDERS: [&str; 8] = [
    "solution",
    "solutions",
    "reference",
    "model",
    "answer",
    "answers",
    "soln",
    "sol",
];
const STARTER_FOLDERS: [&str; 5] = ["starter", "starter_code", "skeleton", "template", "stub"];
const SAMPLE_FOLDERS: [&str; 3] = ["submission", "submissions", "examples"];
const TEST_FOLDERS: [&str; 2] = ["test", "tests"];

/// Sources that build or start a project, and are no part of a solution.
const SCRIPTS: [&str; 5] = [
    "setup.py",
    "run_tests.py",
    "runtests.py",
    "conftest.py",
    "build.rs",
];
const HEADERS: [&str; 5] = ["h", "hh", "hpp", "hxx", "tpp"];

pub struct Survey {
    pub language: &'static BuiltIn,
    pub framework: &'static Framework,
    /// The names or globs of what a student hands in.
    pub handed_in: Vec<String>,
    /// Both are by the names under which they are handed in.
    pub reference: Files,
    pub starter: Files,
    /// These three are by their paths in the project.
    pub provided: Files,
    pub suite: Files,
    pub left_over: Files,
}

impl Survey {
    /// `None` if it has no tests that fairmark can run.
    pub fn of(project: &Files, scripts: &Scripts) -> Result<Option<Survey>> {
        let Some((language, framework, tests)) = find_tests(project)? else {
            return Ok(None);
        };
        let mut survey = Survey {
            language,
            framework,
            handed_in: Vec::new(),
            reference: Files::new(),
            starter: Files::new(),
            provided: Files::new(),
            suite: tests,
            left_over: project.clone(),
        };

        survey.take_solution(scripts);
        survey.take_what_they_need()?;
        let mut languages = survey
            .handed_in
            .iter()
            .filter_map(|it| BuiltIn::of_file(it));
        if let Some(own) = languages.find(|it| it.frameworks.iter().any(|it| it.id == framework.id))
        {
            survey.language = own;
        }
        Ok(Some(survey))
    }

    fn is_source(&self, name: &str) -> bool {
        let extension = name.rsplit('.').next().unwrap_or_default();
        let frameworks = BuiltIn::of_file(name).map_or(&[][..], |it| it.frameworks);
        frameworks.iter().any(|it| it.id == self.framework.id)
            || (HEADERS.contains(&extension) && (self.framework.outline)(name, "").is_some())
    }

    fn take_solution(&mut self, scripts: &Scripts) {
        let mut others = self.left_over.clone();
        let mut solution = take_folder(&mut others, &SOLUTION_FOLDERS);
        self.starter = take_folder(&mut self.left_over, &STARTER_FOLDERS);

        let named: Vec<&String> = scripts
            .copied
            .iter()
            .map(|(name, _)| name)
            .filter(|it| *it != "*")
            .collect();
        // A folder of such a name may hold only data.
        if solution
            .keys()
            .any(|name| self.is_source(name) || named.contains(&name))
        {
            others.retain(|name, _| self.left_over.contains_key(name));
            let mut data = solution.clone();
            data.retain(|name, _| !self.is_source(name));
            self.left_over = overlay([&data, &others]);
        } else {
            solution = self.left_over.clone();
            solution.retain(|name, _| !is_in(name, &SAMPLE_FOLDERS));
            // Of several copies of a file that the script names, the one nearest to the top.
            for name in named.iter().filter(|it| !it.contains('*')) {
                let copies = solution.extract_if(.., |path, _| base_name(path) == base_name(name));
                let first = copies.min_by_key(|(path, _)| path.matches('/').count());
                solution.extend(first.map(|(_, blob)| (name.to_string(), blob)));
            }
        }

        // A doctest is written in the solution itself.
        let keeps_tests_inside = |name: &str| {
            self.framework
                .driver
                .tests_inside(name, String::new())
                .is_some()
        };
        solution.retain(|name, _| {
            let is_named = named.iter().any(|it| matches(it, name));
            let is_for_tests = is_in(name, &TEST_FOLDERS)
                || SCRIPTS.contains(&base_name(name))
                || (self.suite.contains_key(name) && !keeps_tests_inside(name));
            (is_named || (named.is_empty() && self.is_source(name))) && !is_for_tests
        });

        self.handed_in = if named.is_empty() {
            solution.keys().cloned().collect()
        } else {
            named.into_iter().cloned().collect()
        };
        self.suite.retain(|name, _| {
            !solution.contains_key(name)
                && !is_in(name, &STARTER_FOLDERS)
                && !is_in(name, &SOLUTION_FOLDERS)
        });
        self.left_over.retain(|name, blob| {
            let is_a_copy = solution.keys().any(|it| base_name(it) == base_name(name));
            !self.suite.contains_key(name)
                && (!is_a_copy || !solution.values().any(|it| it == blob))
        });
        self.reference = solution;
        self.move_into_packages(scripts);
        self.starter
            .retain(|name, _| self.handed_in.iter().any(|it| matches(it, name)));
    }

    /// Where a script copies a file into a package, the tests import it from there.
    fn move_into_packages(&mut self, scripts: &Scripts) {
        for (name, folder) in &scripts.copied {
            let mut markers = self
                .framework
                .companions
                .iter()
                .map(|it| format!("{folder}/{it}"));
            if TEST_FOLDERS.contains(&folder.as_str())
                || !markers.any(|it| self.left_over.contains_key(&it))
            {
                continue;
            }

            let moved = format!("{folder}/{name}");
            for files in [&mut self.reference, &mut self.starter] {
                let blob = files.remove(name);
                files.extend(blob.map(|blob| (moved.clone(), blob)));
            }
            for handed_in in self.handed_in.iter_mut().filter(|it| *it == name) {
                handed_in.clone_from(&moved);
            }
        }
    }

    fn take_what_they_need(&mut self) -> Result<()> {
        let mut free = self.left_over.clone();
        free.retain(|name, _| {
            let is_students = self
                .handed_in
                .iter()
                .any(|it| base_name(it) == base_name(name));
            !is_students && !is_in(name, &SAMPLE_FOLDERS) && !name.ends_with(".jar")
        });

        self.provided = self.take_named_by(&self.reference, &mut free)?;
        let manifests = self
            .language
            .package_manager
            .map_or(&[][..], |it| it.manifests());
        self.provided
            .extend(free.extract_if(.., |name, _| manifests.contains(&name.as_str())));

        let companions = self.framework.companions;
        self.suite.extend(free.extract_if(.., |name, _| {
            is_in(name, &TEST_FOLDERS)
                || (companions.contains(&base_name(name)) && !name.contains('/'))
        }));
        let helpers = self.take_named_by(&self.suite, &mut free)?;
        self.suite.extend(helpers);

        // A package needs its marker, whoever uses it.
        self.provided.extend(free.extract_if(.., |name, _| {
            let folder = name.trim_end_matches(base_name(name));
            let mut used = self.reference.keys().chain(self.suite.keys());
            companions.contains(&base_name(name)) && used.any(|it| it.starts_with(folder))
        }));

        let (suite, provided) = (&self.suite, &self.provided);
        self.left_over
            .retain(|name, _| !suite.contains_key(name) && !provided.contains_key(name));
        Ok(())
    }

    /// Takes out of `free` each file that one of the `users` names, in turn.
    fn take_named_by(&self, users: &Files, free: &mut Files) -> Result<Files> {
        let mut taken = Files::new();
        let mut unread: Vec<_> = users
            .iter()
            .filter(|(name, _)| self.is_source(name))
            .map(|(_, blob)| blob.clone())
            .collect();
        while let Some(user) = unread.pop() {
            let text = user.text()?;
            let words = words_in(&text);
            let named = free.extract_if(.., |name, _| {
                let base = base_name(name);
                let stem = base.split('.').next().unwrap_or(base);
                let is_special =
                    SCRIPTS.contains(&base) || self.framework.companions.contains(&base);
                let is_by_stem = self.is_source(name) && !is_special && words.contains(stem);
                let folder = name.split_once('/').map(|(folder, _)| folder);
                let is_by_folder = folder.is_some_and(|it| {
                    ["/", "\"", "'"].iter().any(|end| {
                        text.contains(&format!("\"{it}{end}"))
                            || text.contains(&format!("'{it}{end}"))
                    })
                });
                is_by_stem
                    || (text.contains(base) && base.contains('.'))
                    || (is_by_folder && !self.is_source(name))
            });
            for (name, blob) in named {
                if self.is_source(&name) {
                    unread.push(blob.clone());
                }
                taken.insert(name, blob);
            }
        }
        Ok(taken)
    }
}

/// Of each language's first framework that any file is for, the one that has the most files.
fn find_tests(project: &Files) -> Result<Option<(&'static BuiltIn, &'static Framework, Files)>> {
    let mut texts = Vec::new();
    for (name, blob) in project {
        if BuiltIn::of_file(name).is_some() || name.ends_with(".txt") || name.ends_with(".rst") {
            texts.push((name, blob.text()?));
        }
    }
    texts.retain(|(name, _)| !is_in(name, &SAMPLE_FOLDERS));

    let mut found = Vec::new();
    for language in BUILT_IN {
        let mut frameworks = language.frameworks.iter();
        let is_called_for = |it: &&&Framework| {
            texts
                .iter()
                .any(|(name, text)| it.driver.is_called_for(name, text))
        };
        if let Some(framework) = frameworks.find(is_called_for) {
            let mut tests = Files::new();
            for (name, text) in &texts {
                let is_a_copy = is_in(name, &SOLUTION_FOLDERS)
                    && framework.driver.tests_inside(name, String::new()).is_none();
                if framework.driver.holds_tests(name, text) && !is_a_copy {
                    tests.insert(name.to_string(), project[*name].clone());
                }
            }
            found.push((*language, *framework, tests));
        }
    }
    found.retain(|(_, _, tests)| !tests.is_empty());
    Ok(found.into_iter().max_by_key(|(_, _, tests)| tests.len()))
}

fn is_in(name: &str, folders: &[&str]) -> bool {
    let mut parts = name.split('/').rev().skip(1);
    parts.any(|part| folders.contains(&part.to_lowercase().as_str()))
}

/// Takes out the files of the first top-level folder that has one of these names.
fn take_folder(files: &mut Files, names: &[&str]) -> Files {
    let tops = files.keys().filter_map(|name| name.split_once('/'));
    let Some(top) = tops
        .map(|(top, _)| top)
        .find(|top| names.contains(&top.to_lowercase().as_str()))
    else {
        return Files::new();
    };

    let top = format!("{top}/");
    let inside = files.extract_if(.., |name, _| name.starts_with(&top));
    inside
        .map(|(name, blob)| (name[top.len()..].to_owned(), blob))
        .collect()
}
