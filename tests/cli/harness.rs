//! A folder to work in, and ways to run fairmark there.

use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const FAIRMARK: &str = env!("CARGO_BIN_EXE_fairmark");
pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The head of a spec whose one program, `p`, is the hand-in's `p.c`.
pub const C_SPEC: &str = "format = 1\nname = \"t\"\n[language.c]\nfiles = [\"p.c\"]\n\
    programs.p = { sources = [\"p.c\"] }\n";

/// A test of one point with one `output` check on `p`.
pub fn output_test(name: &str, keys: &str) -> String {
    format!(
        "[[test]]\nname = \"{name}\"\npoints = 1\n[[test.check]]\nkind = \"output\"\n\
         program = \"p\"\n{keys}\n"
    )
}

/// A C program with this body of `main`. It ends within a minute, whatever the body does.
pub fn c_main(body: &str) -> String {
    let headers = ["signal", "stdio", "stdlib", "string", "unistd"]
        .map(|name| format!("#include <{name}.h>\n"))
        .concat();
    format!("{headers}int main(int argc, char **argv) {{ alarm(60); {body}\nreturn 0; }}\n")
}

pub struct Outcome {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn of(command: &mut Command) -> Outcome {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Outcome {
            code: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Outcome {
        assert_eq!(self.code, code, "{}{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that stdout or stderr holds each of these.
    #[track_caller]
    pub fn says(self, parts: &[&str]) -> Outcome {
        has(&format!("{}{}", self.stdout, self.stderr), parts);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|_| panic!("{}{}", self.stdout, self.stderr))
    }
}

#[track_caller]
pub fn has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

pub fn statuses(submission: &Value) -> Vec<&str> {
    submission["tests"]
        .as_array()
        .unwrap()
        .iter()
        .map(|test| test["status"].as_str().unwrap())
        .collect()
}

/// Each check of a submission, by the last part of its name.
pub fn checks(submission: &Value) -> Vec<(&str, &Value)> {
    let tests = submission["tests"].as_array().unwrap().iter();
    let each = tests.flat_map(|test| test["checks"].as_array().unwrap());
    each.map(|check| {
        (
            check["name"]
                .as_str()
                .unwrap()
                .splitn(3, '/')
                .last()
                .unwrap(),
            check,
        )
    })
    .collect()
}

/// A line for each check: its status and its name.
pub fn verdicts(submission: &Value) -> String {
    let lines = checks(submission).into_iter();
    lines
        .map(|(name, check)| format!("{} {name}\n", check["status"].as_str().unwrap()))
        .collect()
}

/// The feedback on the check whose name ends so.
#[track_caller]
pub fn feedback_on<'a>(submission: &'a Value, end: &str) -> &'a str {
    let found = checks(submission)
        .into_iter()
        .find(|(name, _)| name.ends_with(end));
    found
        .unwrap_or_else(|| panic!("no {end} in {submission:#}"))
        .1["feedback"]
        .as_str()
        .unwrap()
}

/// A test of 12 points with one `suite` check.
pub fn suite_test(name: &str, framework: &str, keys: &str) -> String {
    format!(
        "[[test]]\nname = \"{name}\"\npoints = 12\ncredit = \"proportional\"\n[[test.check]]\n\
         kind = \"suite\"\nframework = \"{framework}\"\n{keys}\n"
    )
}

/// The feedback on a test's first check.
pub fn feedback(submission: &Value, test: usize) -> &str {
    submission["tests"][test]["checks"][0]["feedback"]
        .as_str()
        .unwrap()
}

/// The notes on a submission, a line each.
pub fn notes(submission: &Value) -> String {
    let notes = submission["notes"].as_array().into_iter().flatten();
    let notes: Vec<&str> = notes.map(|note| note.as_str().unwrap()).collect();
    notes.join("\n")
}

pub struct Lab(tempfile::TempDir);

impl Lab {
    pub fn new() -> Lab {
        Lab(tempfile::tempdir().unwrap())
    }

    /// A spec in `spec/`, and a hand-in `ada/p.c`.
    pub fn c(tests: &str, main: &str) -> Lab {
        let lab = Lab::new();
        lab.write("spec/spec.toml", format!("{C_SPEC}{tests}"))
            .write("ada/p.c", c_main(main));
        lab
    }

    /// A spec in `spec/`, with these keys in its one `[language.NAME]` table.
    pub fn with_language(language: &str, keys: &str, tests: &str) -> Lab {
        let lab = Lab::new();
        let head = format!("format = 1\nname = \"t\"\n[language.{language}]\n{keys}\n");
        lab.write("spec/spec.toml", head + tests);
        lab
    }

    /// Gives the spec a reference, in `spec/model/`, that has this file.
    pub fn with_reference(&self, name: &str, contents: impl AsRef<[u8]>) -> &Lab {
        if !self.path("spec/model").exists() {
            self.edit(
                "spec/spec.toml",
                "format = 1\n",
                "format = 1\nreference = \"model\"\n",
            );
        }
        self.write(&format!("spec/model/{name}"), contents)
    }

    pub fn write_script(&self, name: &str, body: &str) -> &Lab {
        self.write(name, format!("#!/bin/sh\n{body}\n"));
        Outcome::of(self.program("chmod").args(["+x", name])).exits(0);
        self
    }

    /// Asserts that `ada` passes every test, and gives the notes on her hand-in.
    #[track_caller]
    pub fn passes(&self) -> String {
        let ada = self.grade();
        assert_eq!(ada["score"], ada["max_score"], "{ada:#}");
        notes(&ada)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn is_root(&self) -> bool {
        std::os::unix::fs::MetadataExt::uid(&self.path("").metadata().unwrap()) == 0
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Lab {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    #[track_caller]
    pub fn edit(&self, name: &str, from: &str, to: &str) -> &Lab {
        has(&self.read(name), &[from]);
        self.write(name, self.read(name).replace(from, to))
    }

    /// Copies a file or folder of the project.
    pub fn copy(&self, from: &str, to: &str) -> &Lab {
        for (name, bytes) in files_under(&Path::new(ROOT).join(from)) {
            self.write(format!("{to}/{name}").trim_end_matches('/'), bytes);
        }
        self
    }

    /// Any program, started in this folder with a cache of its own.
    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.path(""))
            .env("XDG_CACHE_HOME", self.path(".cache"));
        command
            .env_remove("GITHUB_STEP_SUMMARY")
            .env_remove("GITHUB_OUTPUT");
        command
    }

    /// `ROOT` in the arguments stands for the project's folder.
    pub fn command(&self, args: &str) -> Command {
        let mut command = self.program(FAIRMARK);
        command.args(args.split(' ').map(|arg| arg.replace("ROOT", ROOT)));
        command
    }

    pub fn run(&self, args: &str) -> Outcome {
        Outcome::of(&mut self.command(args))
    }

    /// Grades `ada` with a scratch disk of this size. It needs root, to mount one.
    pub fn grade_on_disk_of(&self, size: &str) -> Outcome {
        let mount = format!("mkdir small && mount -t tmpfs -o size={size} none small");
        let script = format!("{mount} && TMPDIR=$PWD/small exec \"$0\" grade spec ada --jobs 1");
        Outcome::of(
            self.program("unshare")
                .args(["-m", "sh", "-c", &script, FAIRMARK]),
        )
    }

    /// The submission `ada`, graded by `spec`.
    #[track_caller]
    pub fn grade(&self) -> Value {
        self.run("grade spec ada --format json").exits(0).json()["submissions"][0].take()
    }
}

/// Every file at or under a path, by its relative name.
pub fn files_under(top: &Path) -> Vec<(String, Vec<u8>)> {
    let (mut pending, mut files) = (vec![top.to_owned()], Vec::new());
    while let Some(path) = pending.pop() {
        match std::fs::read_dir(&path) {
            Ok(entries) => pending.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => files.push((
                path.strip_prefix(top).unwrap().to_str().unwrap().to_owned(),
                std::fs::read(&path).unwrap(),
            )),
        }
    }
    files.sort();
    files
}

/// Waits up to a minute for something to come true.
#[track_caller]
pub fn eventually(what: &str, mut is_true: impl FnMut() -> bool) {
    let came_true = (0..3000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(20));
        is_true()
    });
    assert!(came_true, "waited in vain until {what}");
}

/// A test that needs a tool or root is ignored where that is missing. CI must have them all.
#[test]
fn in_ci_no_test_is_ignored() {
    let mut listing = Command::new(std::env::current_exe().unwrap());
    listing.args(["--list", "--ignored", "--format", "terse"]);
    let ignored = Outcome::of(&mut listing).exits(0).stdout;

    assert!(
        ignored.is_empty() || std::env::var_os("CI").is_none(),
        "{ignored}"
    );
}
