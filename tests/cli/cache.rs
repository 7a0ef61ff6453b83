//! A regrade through the cache gives what `--no-cache` gives, whatever has changed.

use crate::harness::*;
use serde_json::Value;
use std::collections::BTreeMap;
use std::process::Command;

/// The results of `grade`, once they are known to be the same with the cache and without.
#[track_caller]
fn grade_both_ways(command: impl Fn(&str) -> Command, story: &str) -> Value {
    let [cached, fresh] = ["", " --no-cache"].map(|flag| {
        let outcome = Outcome::of(&mut command(&format!("--format json{flag}")));
        (outcome.code, outcome.stdout, outcome.stderr)
    });
    assert_eq!(cached, fresh, "after {story}");
    serde_json::from_str(&cached.1).unwrap_or_default()
}

#[test_with::root()]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
#[test]
fn a_verdict_under_fewer_layers_is_not_reused_under_more() {
    let lab = Lab::c(
        &output_test("a", "stdout = '1'"),
        "printf(\"%d\", tmpfile() != NULL);",
    );

    lab.run("grade spec ada --without namespaces")
        .says(&["0/1"]);
    lab.passes();
}

#[test_with::executable(python3)]
#[test]
fn a_library_that_is_installed_upgraded_or_in_another_venv_is_seen() {
    let keys = "files = ['p.py']\nprograms.p.sources = ['p.py']";
    let lab = Lab::with_language("python", keys, &output_test("a", "stdout = \"2\\n\""));
    let program = "try:\n    from course.core import N\nexcept ImportError:\n    N = 0\nprint(N)\n";
    lab.write("ada/p.py", program);
    for venv in ["one", "two"] {
        Outcome::of(
            lab.program("python3")
                .args(["-m", "venv", "--without-pip", venv]),
        )
        .exits(0);
    }
    let mut in_lib = std::fs::read_dir(lab.path("one/lib")).unwrap();
    let python = in_lib.next().unwrap().unwrap().file_name();
    let core = format!("one/lib/{}/site-packages/course/core.py", python.display());

    for (venv, installed, score) in [
        ("one", "", 0),
        ("one", "N = 2", 1),
        ("two", "", 0),
        ("one", "N = 3", 0),
    ] {
        if !installed.is_empty() {
            lab.write(&core, installed);
        }
        let path = format!("{}/bin:/usr/bin:/bin", lab.path(venv).display());
        let command = |flags: &str| {
            let mut command = lab.command(&format!("grade spec ada {flags}"));
            command.env("PATH", &path);
            command
        };
        assert_eq!(
            grade_both_ways(command, installed)["submissions"][0]["score"],
            score
        );
    }
}

#[test]
fn a_spec_can_name_further_tools_and_one_that_is_missing_withholds_the_mark() {
    let lab = Lab::new();
    let (tool, data) = (lab.path("elsewhere/bin/greet"), lab.path("data"));
    let head = format!(
        "format = 1\nname = 't'\n[language.sh]\nfiles = ['p.sh']\ntools = [{tool:?}, {data:?}]\n\
         programs.p.run = ['sh', 'p.sh']\n"
    );
    lab.write(
        "spec/spec.toml",
        head + &output_test("a", "stdout = 'hi ada'"),
    )
    .write("ada/p.sh", format!("greet; cat {data:?}/deep/name"))
    .write_script("elsewhere/bin/greet", "printf 'hi '");
    lab.run("grade spec ada")
        .exits(3)
        .says(&["data is not installed"]);

    lab.write("data/deep/name", "bob")
        .run("grade spec ada")
        .says(&["0/1"]);
    lab.write("data/deep/name", "ada").passes();
    lab.write_script("elsewhere/bin/greet", "printf 'ho '")
        .run("grade spec ada")
        .says(&["0/1"]);
}

const SPEC: &str = r#"format = 1
name = "t"
reference = "model"
seed = {seed}

[language.c]
files = ["*.c"]
optional = [{optional}]
provided = "given"
probes = "probes"
flags = ["-DOFFSET={offset}"]
programs.p.sources = ["*.c"]
programs.probe.sources = ["probe.c", "sum.c"]
programs.made = { build = "make-app", run = ["./app"] }

[[test]]
name = "output"
points = {points}
[[test.check]]
kind = "output"
program = "p"
stdin_file = "input.txt"
from_reference = ["stdout"]
limits.output = "{output}"
hint = "{hint}"

[[test]]
name = "answer"
points = 1
[[test.check]]
kind = "output"
program = "made"
stdin = "1 2"
stdout_file = "answer.txt"
ignore = [{ignore}]

[[test]]
name = "calls"
points = 1
visibility = "{visibility}"
[[test.check]]
kind = "sequence"
program = "probe"
sanitize = {sanitize}
cases = [{ random = { count = 3, length = 2, steps = ["sum {0..9} {0..9}"] } }]

[[test]]
name = "rules"
points = 1
[[test.check]]
kind = "source"
forbid = ["{forbid}"]
"#;

const MAIN: &str = "#include <stdio.h>\n#include <site.h>\n#include \"given.h\"\n\
    int sum(int, int);\nint main(void) { int a = 0, b = 0; scanf(\"%d %d\", &a, &b); {more}\n\
    printf(\"%d\\n\", sum(a, b) + OFFSET + GIVEN + SITE * {site}); }\n";

const PROBE: &str = "#include \"fairmark.h\"\nint sum(int, int);\nint main(void) {\n\
    while (fm_next())\n\
    if (fm_is(\"sum\")) fm_say_number({probe} sum(fm_number(1), fm_number(2))); }\n";

const SUMS: &[&str] = &[
    "int sum(int a, int b) { return a + b; }",
    "int sum(int a, int b) { return a > 4 ? a : a + b; }",
    "int sum(int a, int b) { while (b--) a++; return a; }",
    "#include <stdlib.h>\nint sum(int a, int b) { return malloc(4) ? a + b : 0; }",
    "#include \"own.h\"\nint sum(int a, int b) { return a + b; }",
    "int sum(int a, int b) { return a + b }",
];

/// All that can change, each with the values that it can have.
const KNOBS: &[(&str, &[&str])] = &[
    // The spec and the course's files.
    ("seed", &["0", "1"]),
    ("optional", &["", "'own.h'"]),
    ("offset", &["0", "1"]),
    ("points", &["1", "2"]),
    ("output", &["1KiB", "8B"]),
    ("hint", &["Look.", "Look again."]),
    ("ignore", &["", "'trailing-space'"]),
    ("visibility", &["public", "secret"]),
    ("sanitize", &["false", "true"]),
    ("forbid", &["goto", "while", "scanf"]),
    ("input", &["1 2", "7 1"]),
    ("answer", &["3\n", "3", "4\n"]),
    ("given", &["0", "1"]),
    ("probe", &["", "1 +"]),
    ("model", &["a + b", "b + a", "a * b"]),
    // The hand-in.
    ("sum", SUMS),
    (
        "more",
        &[
            "",
            "if (!tmpfile()) return 1;",
            "printf(\"a long prompt: \");",
        ],
    ),
    (
        "spare",
        &["", "int main(void) { return 0; }", "int unfinished("],
    ),
    // The surroundings.
    ("library", &["0", "1"]),
    ("inner tool", &["0", "1"]),
    (
        "without",
        &["", " --without namespaces", " --without fixed-addresses"],
    ),
];

struct World {
    lab: Lab,
    values: BTreeMap<&'static str, &'static str>,
}

impl World {
    fn filled(&self, template: &str) -> String {
        let mut text = template.to_owned();
        for (knob, value) in &self.values {
            text = text.replace(&format!("{{{knob}}}"), value);
        }
        text
    }

    /// Leaves alone what has not changed, since its time is a part of the surroundings too.
    fn save(&self) {
        let prefix = self.lab.path("tools");
        let cc = format!("#!/bin/sh\nexec /usr/bin/cc -I{prefix:?}/include \"$@\"\n");
        let inner = "#!/bin/sh\nexec $CC -DOFFSET={inner tool} main.c sum.c -o app\n";
        let model = MAIN.replace("{more}", "").replace("{site}", "0");

        for (name, template) in [
            ("spec/spec.toml", SPEC),
            ("spec/input.txt", "{input}"),
            ("spec/answer.txt", "{answer}"),
            ("spec/given/given.h", "#define GIVEN {given}\n"),
            ("spec/probes/probe.c", PROBE),
            ("spec/model/main.c", &model),
            (
                "spec/model/sum.c",
                "int sum(int a, int b) { return {model}; }",
            ),
            ("ada/main.c", &MAIN.replace("{site}", "1")),
            ("ada/sum.c", "{sum}"),
            ("ada/spare.c", "{spare}"),
            ("tools/include/site.h", "#define SITE {library}\n"),
            ("tools/bin/site-cc", &cc),
            ("tools/bin/make-app", "#!/bin/sh\nexec inner-tool\n"),
            ("tools/bin/inner-tool", inner),
        ] {
            let text = self.filled(template);
            if !std::fs::read_to_string(self.lab.path(name)).is_ok_and(|old| old == text) {
                self.lab.write(name, text);
                Outcome::of(self.lab.program("chmod").args(["+x", name])).exits(0);
            }
        }
    }

    fn command(&self, flags: &str) -> Command {
        let without = self.values["without"];
        let mut command = self
            .lab
            .command(&format!("grade spec ada --unconfined {flags}{without}"));

        let bin = self.lab.path("tools/bin");
        command.env("CC", bin.join("site-cc"));
        command.env("PATH", format!("{}:/usr/bin:/bin", bin.display()));
        command
    }
}

/// Each knob is turned once, in an order that the seed gives. A turn is taken back with the next by
/// chance, or if it broke so much that later changes could not show.
#[test]
fn random_changes_to_a_spec_its_hand_in_and_its_surroundings_are_all_seen() {
    let seed = std::env::var("FAIRMARK_TEST_SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut random = oorandom::Rand32::new(seed);
    let mut world = World {
        lab: Lab::new(),
        values: KNOBS
            .iter()
            .map(|(knob, values)| (*knob, values[0]))
            .collect(),
    };
    world.save();
    let first = grade_both_ways(|flags| world.command(flags), "nothing");
    assert_eq!(first["submissions"][0]["score"], 4, "{first:#}");

    let mut left = KNOBS.to_vec();
    let mut story = format!("seed {seed}");
    let mut reports = vec![first];
    while !left.is_empty() {
        let (knob, values) = left.swap_remove(random.rand_range(0..left.len() as u32) as usize);
        let value = values[random.rand_range(1..values.len() as u32) as usize];
        story += &format!(", {knob} = {value:?}");
        world.values.insert(knob, value);
        world.save();

        let results = grade_both_ways(|flags| world.command(flags), &story);
        let is_much_broken = results["submissions"][0]["score"].as_f64() < Some(3.0);
        if is_much_broken || random.rand_range(0..2) == 0 {
            world.values.insert(knob, values[0]);
            story += " for once";
        }
        reports.push(results);
    }

    reports.dedup();
    assert!(reports.len() > KNOBS.len() / 2, "too few changes mattered");
}
