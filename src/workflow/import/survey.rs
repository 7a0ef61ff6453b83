//! Sorts a project's files into its tests, its solution, and what each of those needs.

use super::layout::{
    SAMPLE_FOLDERS, SCRIPTS, SOLUTION_FOLDERS, STARTER_FOLDERS, TEST_FOLDERS, is_in, solved_by,
    take_folder,
};
use super::scripts::Scripts;
use crate::language::framework::{Framework, words_in};
use crate::language::{BUILT_IN, BuiltIn, matches};
use crate::store::{Blob, Files, overlay, take_out};
use crate::support::error::Result;
use crate::support::files::base_name;
use std::collections::HashSet;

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
        if scripts.copied.is_empty() {
            survey.provide_finished_files();
        }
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
        self.starter = take_folder(&mut self.left_over, &STARTER_FOLDERS);
        let mut named = Vec::from_iter(scripts.copied.iter().map(|(name, _)| name.clone()));
        named.retain(|name| name != "*");

        let mut solution = match self.take_solutions_folder(&named) {
            Some(solution) => solution,
            None => self.loose_files(&named),
        };
        solution.retain(|name, _| self.is_students(name, &named));
        self.handed_in = named;
        if self.handed_in.is_empty() {
            self.handed_in.extend(solution.keys().cloned());
        }

        self.suite.retain(|name, _| {
            !solution.contains_key(name)
                && !is_in(name, &STARTER_FOLDERS)
                && !is_in(name, &SOLUTION_FOLDERS)
        });
        self.left_over.retain(|name, blob| {
            let mut own = solution.iter();
            let is_a_copy = own.any(|it| base_name(it.0) == base_name(name) && it.1 == blob);
            !is_a_copy && !self.suite.contains_key(name)
        });

        self.reference = solution;
        self.move_into_packages(scripts);
        self.starter
            .retain(|name, _| self.handed_in.iter().any(|it| matches(it, name)));
    }

    /// A file that the starter has just as the solution does is given to students, and not theirs.
    fn provide_finished_files(&mut self) {
        let mut finished = self.starter.clone();
        finished.retain(|name, blob| self.reference.get(name) == Some(blob));
        if finished.len() == self.reference.len() {
            return;
        }

        self.handed_in.retain(|name| !finished.contains_key(name));
        for files in [&mut self.reference, &mut self.starter] {
            files.retain(|name, _| !finished.contains_key(name));
        }
        self.provided.extend(finished);
    }

    /// `None` if there is no such folder, or it holds only data. Data beside a solution is left over.
    fn take_solutions_folder(&mut self, named: &[String]) -> Option<Files> {
        let mut others = self.left_over.clone();
        let solution = take_folder(&mut others, &SOLUTION_FOLDERS);
        let mut data = solution.clone();
        data.retain(|name, _| !self.is_source(name) && !named.contains(name));
        if data.len() == solution.len() {
            return None;
        }

        self.left_over = overlay([&data, &others]);
        Some(solution)
    }

    /// Of several copies of a file that the script names, the one nearest to the top is taken.
    fn loose_files(&mut self, named: &[String]) -> Files {
        for (name, solution) in take_out(&mut self.left_over, |it| solved_by(it).is_some()) {
            let name = solved_by(&name).unwrap_or(name);
            let stub = self.left_over.insert(name.clone(), solution);
            self.starter.extend(stub.map(|stub| (name, stub)));
        }
        let mut files = self.left_over.clone();
        files.retain(|name, _| !is_in(name, &SAMPLE_FOLDERS));

        for name in named.iter().filter(|it| !it.contains('*')) {
            let copies = take_out(&mut files, |path| base_name(path) == base_name(name));
            let first = copies
                .into_iter()
                .min_by_key(|(path, _)| path.matches('/').count());
            files.extend(first.map(|(_, blob)| (name.clone(), blob)));
        }
        files
    }

    /// `named` is what the autograder's script copies from a hand-in.
    fn is_students(&self, name: &str, named: &[String]) -> bool {
        let holds_only_tests = self.suite.contains_key(name) && !may_be_code(self.framework, name);
        if holds_only_tests || is_in(name, &TEST_FOLDERS) || SCRIPTS.contains(&base_name(name)) {
            return false;
        }
        if named.is_empty() {
            return self.is_source(name);
        }
        named.iter().any(|pattern| matches(pattern, name))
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

        self.suite
            .extend(take_out(&mut free, |name| is_in(name, &TEST_FOLDERS)));
        self.provided = self.take_named_by(&self.reference, &mut free)?;
        if let Some(manager) = self.language.package_manager {
            self.provided.extend(take_out(&mut free, |name| {
                manager.manifests().contains(&name)
            }));
        }

        let companions = self.framework.companions;
        self.suite
            .extend(take_out(&mut free, |name| companions.contains(&name)));
        let helpers = self.take_named_by(&self.suite, &mut free)?;
        self.suite.extend(helpers);

        // A package needs its marker, whoever uses it.
        self.provided.extend(take_out(&mut free, |name| {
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
        let mut unread: Vec<(String, Blob)> = users.clone().into_iter().collect();
        while let Some((user, blob)) = unread.pop() {
            if self.is_source(&user) {
                let text = blob.text()?;
                let words = words_in(&text);
                let named = take_out(free, |name| self.is_named_in(&text, &words, name));
                unread.extend(named.clone());
                taken.extend(named);
            }
        }
        Ok(taken)
    }

    /// A source is named by its stem, and data by its folder. Either may be named in full.
    fn is_named_in(&self, text: &str, words: &HashSet<&str>, name: &str) -> bool {
        let base = base_name(name);
        if base.contains('.') && text.contains(base) {
            return true;
        }
        if self.is_source(name) {
            let is_special = SCRIPTS.contains(&base) || self.framework.companions.contains(&base);
            return !is_special && words.contains(base.split('.').next().unwrap_or(base));
        }

        let Some((folder, _)) = name.split_once('/') else {
            return false;
        };
        let mut strings = text.split(['"', '\'']).skip(1);
        strings.any(|string| string.trim_start_matches("./").split('/').next() == Some(folder))
    }
}

/// A doctest is written in the solution itself.
fn may_be_code(framework: &Framework, name: &str) -> bool {
    framework.driver.tests_inside(name, String::new()).is_some()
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
                let is_a_copy = is_in(name, &SOLUTION_FOLDERS) && !may_be_code(framework, name);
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
