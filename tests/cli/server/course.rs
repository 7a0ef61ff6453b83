//! A small course with its server running.

use super::visitor::Visitor;
use crate::harness::*;
use serde_json::Value;
use std::fs::File;
use std::ops::Deref;
use std::process::{Child, Command};

/// These stand in the inputs and the answers of hidden checks, and in no public one.
pub const MARKERS: [&str; 2] = ["RELEASE-MARKER", "SECRET-MARKER"];

const SPEC: &str = r#"format = 1
name = "lab"
reference = "model"
limits = { cpu = "2s" }
release = { tokens = 2, period = "1h", named = 1 }
[language.c]
files = ["p.c"]
programs.p.sources = ["p.c"]

[[test]]
name = "open"
points = 2
check = [{ kind = "output", program = "p", stdin = "public\n", stdout = "public\n" }]

[[test]]
name = "for-a-token"
points = 3
visibility = "release"
[[test.check]]
kind = "output"
program = "p"
stdin = "RELEASE-MARKER\n"
from_reference = ["stdout"]
hint = "RELEASE-MARKER"

[[test]]
name = "unseen-name"
points = 5
visibility = "secret"
check = [{ kind = "output", program = "p", stdin = "SECRET-MARKER\n", stdout = "SECRET-MARKER\n" }]
"#;

pub const STYLE: &str =
    "[[test]]\nname = 'style'\npoints = 5\nmanual = true\nrubric = { names = 2, layout = 3 }\n";

const ROSTER: &str = "id,name,email,group\nada,Ada Sample,ada@example.edu,\n\
    bob,Bob <b>Sample,bob@example.edu,\ncy,Cy Sample,,Team/Blue\ndi,Di Sample,,team/blue\n";

/// A program that echoes its line, unless `fault` stops it. That may look at `line`.
pub fn echo(fault: &str) -> String {
    c_main(&format!(
        "char line[99];\nfgets(line, 99, stdin);\n{fault}\nfputs(line, stdout);"
    ))
}

/// It fails the checks whose input starts with one of these letters: `p`, `R` or `S`.
pub fn failing(letters: &str) -> String {
    echo(&format!(
        "if (strchr(\"{letters}\", line[0])) {{ fputs(line, stderr); putchar('!'); }}"
    ))
}

/// A process that ends with its test.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Lab {
    /// The course `c`, whose assignment `lab` has this policy.
    pub fn course(policy: &str) -> Lab {
        let lab = Lab::new();
        let course = "format = 1\nname = 'CS 101'\nroster = 'roster.csv'\nstaff = ['prof', 'kim']\n\
                      [[assignment]]\nspec = 'lab'\npolicy = 'policy.toml'\n";
        lab.write("c/course.toml", course)
            .write("c/roster.csv", ROSTER)
            .write(
                "c/policy.toml",
                format!("format = 1\ntime_zone = 'UTC'\n{policy}"),
            )
            .write("c/lab/spec.toml", SPEC)
            .write("c/lab/handout.md", "# Echo\n\nPrint the *line* again.")
            .write("c/lab/model/p.c", echo(""));
        lab
    }

    pub fn append(&self, name: &str, text: &str) -> &Lab {
        self.write(name, self.read(name) + text)
    }

    /// Starts a program, and gives it with the rest of the first line that has `before`.
    pub fn start(&self, command: &mut Command, log: &str, before: &str) -> (Running, String) {
        let errors = File::options()
            .append(true)
            .create(true)
            .open(self.path(&format!("{log}.err")));
        command
            .stdout(File::create(self.path(log)).unwrap())
            .stderr(errors.unwrap());
        let mut running = Running(command.spawn().unwrap());

        let mut rest = None;
        eventually(&format!("{log} says {before:?}"), || {
            let said = self.read(log);
            rest = said
                .split_once(before)
                .and_then(|(_, rest)| Some(rest.split_once('\n')?.0.to_owned()));
            let has_ended = running.0.try_wait().unwrap().is_some();
            assert!(!has_ended, "{said}{}", self.read(&format!("{log}.err")));
            rest.is_some()
        });
        (running, rest.unwrap())
    }

    pub fn serve(self) -> Course {
        self.serve_with("")
    }

    pub fn serve_with(self, flags: &str) -> Course {
        let mut course = Course {
            server: None,
            lab: self,
            url: "http://127.0.0.1:0".into(),
            flags: flags.into(),
        };
        course.start_again();
        course
    }
}

pub struct Course {
    pub server: Option<Running>,
    lab: Lab,
    pub url: String,
    pub flags: String,
}

impl Deref for Course {
    type Target = Lab;

    fn deref(&self) -> &Lab {
        &self.lab
    }
}

impl Course {
    /// Kills the server, if it runs, and starts it on the same port.
    pub fn start_again(&mut self) {
        self.server = None;
        let args = format!(
            "serve c --listen {} {}",
            &self.url["http://".len()..],
            self.flags
        );
        let (server, url) = self.start(
            &mut self.command(args.trim()),
            "server",
            "Serving CS 101 at ",
        );
        (self.server, self.url) = (Some(server), url);
    }

    pub fn log(&self) -> String {
        self.read("server.err")
    }

    pub fn link(&self, id: &str) -> String {
        let link = self.run(&format!("invite c {id}")).exits(0).stdout;
        assert_eq!(link.lines().count(), 1);
        link.trim().to_owned()
    }

    pub fn visitor(&self, id: &str) -> Visitor {
        Visitor::with_link(&self.link(id))
    }

    /// Runs a command on this person's own machine, in `folder`.
    pub fn at_home(&self, id: &str, folder: &str, args: &str) -> Outcome {
        let mut command = self.command(args);
        command.env("XDG_CONFIG_HOME", self.path(&format!("config-{id}")));
        Outcome::of(command.current_dir(self.path(folder)))
    }

    /// The results that `collect` writes, by id.
    pub fn collect(&self, name: &str) -> Value {
        self.run(&format!("collect c {name} --out out-{name}"))
            .exits(0);
        by_id(&self.read(&format!("out-{name}/results.json")))
    }

    pub fn wait_until_idle(&self) {
        let staff = self.visitor("prof");
        eventually("the queue is empty", || {
            staff
                .get("/staff/queue")
                .text
                .contains("Nothing is waiting")
        });
    }
}

pub fn by_id(results: &str) -> Value {
    let results: Value = serde_json::from_str(results).unwrap();
    let each = results["submissions"].as_array().unwrap().iter();
    each.map(|own| (own["id"].as_str().unwrap().to_owned(), own.clone()))
        .collect()
}

/// As a policy or a form takes it.
pub fn hours_from_now(hours: i64) -> String {
    let time = jiff::Timestamp::now() + jiff::SignedDuration::from_hours(hours);
    time.strftime("%Y-%m-%dT%H:%M").to_string()
}

pub fn zip(files: &[(&str, &str)]) -> Vec<u8> {
    crate::class::zip(&Vec::from_iter(
        files.iter().map(|(name, text)| (*name, text.as_bytes())),
    ))
}
