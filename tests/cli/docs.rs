//! The docs against the product: their examples run, their links lead somewhere, and their lists
//! are whole.

use crate::harness::*;
use std::path::Path;

fn page(name: &str) -> String {
    std::fs::read_to_string(Path::new(ROOT).join(name)).unwrap()
}

pub fn blocks(name: &str, language: &str) -> Vec<String> {
    page(name)
        .split(&format!("```{language}\n"))
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap().to_owned())
        .collect()
}

/// Runs a block of commands, less those that build fairmark itself.
pub fn shell(lab: &Lab, block: &str) -> Outcome {
    let script: Vec<&str> = block
        .lines()
        .filter(|line| !line.starts_with("cargo"))
        .collect();
    let path = format!(
        "{}:{}",
        Path::new(FAIRMARK).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    Outcome::of(
        lab.program("sh")
            .args(["-ec", &script.join("\n")])
            .env("PATH", path),
    )
    .exits(0)
}

#[test_with::executable(python3)]
#[test]
fn the_commands_of_the_docs_run() {
    let lab = Lab::new();
    shell(&lab, &blocks("README.md", "sh")[1]).says(&["ada  6/6"]);
    shell(
        &lab,
        "rm -r lab1 marks; fairmark new lab1 --language python",
    );
    lab.write("policy.toml", &blocks("docs/instructor.md", "toml")[0])
        .write("roster.csv", "login\nada\nbob\n");
    lab.write(
        "gradebook.csv",
        "Student,ID,SIS Login ID,Section,Lab\nA,1,ada,s,\nB,2,bob,s,\n",
    );
    shell(
        &lab,
        "cd lab1/submissions; python3 -m zipfile -c ../../download.zip ada bob; python3 -m \
         zipfile -c ../../ada.zip ada",
    );
    [
        blocks("docs/instructor.md", "sh"),
        blocks("docs/ci.md", "sh"),
        blocks("docs/performance.md", "sh"),
    ]
    .concat()
    .iter()
    .for_each(|block| _ = shell(&lab, block));
    has(&lab.read("upload.csv"), &["ada,s,10\n", "bob,s,7.7\n"]);

    let with_style = lab.read("lab1/spec.toml") + &blocks("docs/marking.md", "toml")[0];
    lab.write("lab1/spec.toml", with_style)
        .write("course.toml", &blocks("docs/term.md", "toml")[0])
        .write("first.csv", "id,style: names\nada,2\n")
        .write("second.csv", "id,style: layout\nada,1\n");
    shell(&lab, "cp download.zip 2030.zip");
    for page in ["term", "marking", "term", "similar"] {
        shell(&lab, &blocks(&format!("docs/{page}.md"), "sh")[0]);
    }
    has(&lab.read("term.csv"), &["ada,,13,0,5,\n", "bob,,,1,2,"]);
}

#[test]
fn the_specs_and_probes_of_the_docs_work() {
    let lab = Lab::new();
    lab.write("spec/spec.toml", &blocks("docs/authoring.md", "toml")[1])
        .write("spec/tests/a.in", "")
        .write("spec/tests/a.ans", "");
    assert_eq!(lab.write("ada/a.c", c_main("")).grade()["score"], 10);

    lab.run("new demo").exits(0);
    lab.copy("templates/new/largest.c", "demo/solutions/plain/largest.c")
        .write("demo/verify.toml", &blocks("docs/verify.md", "toml")[0]);
    lab.run("verify demo --bless").exits(0);

    let c_stack = "typedef struct { int n, at[9]; } Stack;\n#include <stdlib.h>\n\
        #define stack_new() calloc(1, sizeof(Stack))\n#define stack_free free\n\
        #define stack_size(s) s->n\n#define stack_push(s, x) s->at[s->n++] = x\n\
        #define stack_pop(s) s->at[--s->n]\n";
    for (language, probe, file, stack) in [
        ("c", "probe.c", "stack.h", c_stack),
        ("rust", "probe.rs", "stack.rs", "pub type Stack = Vec<i32>;"),
    ] {
        let lab = Lab::new();
        let head = format!(
            "format = 1\nname = \"t\"\n[language.{language}]\nfiles = [{file:?}]\nprobes = \"p\"\n\
             programs.p.sources = [{probe:?}]\n"
        );
        let test = output_test(
            "a",
            "sanitize = true\ncases = [{ steps = [\"push 4\", \"pop -> 4\", \"pop -> empty\"] }]",
        )
        .replace("output", "sequence");
        lab.write("spec/spec.toml", head + &test).write(
            &format!("spec/p/{probe}"),
            &blocks("docs/probes.md", language)[0],
        );
        assert_eq!(lab.write(&format!("ada/{file}"), stack).grade()["score"], 1);
    }
}

#[test_with::executable(python3)]
#[test]
fn the_calls_of_the_docs_work() {
    let right = "def mean(xs): return sum(xs) / len(xs)\ndef largest(xs): return max(xs)\n";
    let lab = Lab::new();
    lab.write("spec/spec.toml", &blocks("docs/authoring.md", "toml")[0])
        .write("spec/reference/stats.py", right)
        .write("ada/stats.py", right.replace("max(xs)", "max(0, *xs)"));

    let ada = lab.grade();
    assert_eq!(ada["score"], 3);
    assert_eq!(
        feedback_on(&ada, "4"),
        blocks("docs/authoring.md", "text")[0].trim()
    );
}

#[test_with::path(/usr/lib/python3/dist-packages/pytest)]
#[test]
fn the_suite_of_the_docs_works() {
    let lab = Lab::new();
    lab.write("spec/spec.toml", &blocks("docs/suites.md", "toml")[0])
        .write("spec/reference/calc.py", "a = b = 1")
        .write(
            "spec/tests/test_calc.py",
            "from calc import *\ndef test_a(): assert a\ndef test_b(): assert b",
        );
    assert_eq!(lab.write("ada/calc.py", "a, b = 0, 1").grade()["score"], 5);
}

#[test]
fn what_the_docs_quote_is_still_there() {
    let quotes = [
        (
            "README.md",
            "text",
            0,
            "specs/virtuoso/explanations/cyclic-order.txt",
        ),
        (
            "docs/authoring.md",
            "text",
            1,
            "specs/bag/explanations/keeps-zeros.txt",
        ),
        (
            "docs/authoring.md",
            "python",
            0,
            "specs/bag/probes/probe.py",
        ),
        ("docs/authoring.md", "toml", 5, "specs/bag/spec.toml"),
        ("docs/authoring.md", "toml", 4, "specs/bag/spec.toml"),
        ("docs/authoring.md", "toml", 2, "specs/bag/spec.toml"),
        ("docs/authoring.md", "toml", 3, "specs/bag/spec.toml"),
        ("docs/suites.md", "toml", 1, "specs/ring/spec.toml"),
        (
            "docs/suites.md",
            "text",
            0,
            "specs/ring/explanations/never-wraps.txt",
        ),
        ("docs/own-tests.md", "toml", 0, "specs/ring/spec.toml"),
        (
            "docs/own-tests.md",
            "text",
            0,
            "specs/ring/explanations/never-wraps.txt",
        ),
        ("docs/spec.md", "toml", 1, "specs/virtuoso/spec.toml"),
    ];
    quotes.iter().for_each(|(name, language, index, source)| {
        has(&page(source), &[&blocks(name, language)[*index]])
    });
    let pages = files_under(&Path::new(ROOT).join("docs"))
        .into_iter()
        .map(|(name, _)| format!("docs/{name}"))
        .filter(|name| name.ends_with(".md"));
    for name in pages.chain(["README.md".into()]) {
        for link in page(&name)
            .split("](")
            .skip(1)
            .map(|rest| rest.split([')', '#']).next().unwrap())
            .filter(|link| !link.contains("://"))
        {
            assert!(
                Path::new(ROOT).join(&name).with_file_name(link).exists(),
                "{name} links to {link}"
            );
        }
    }
}

#[test]
fn the_spec_reference_names_every_key() {
    let schema: serde_json::Value = serde_json::from_str(&page("docs/spec.schema.json")).unwrap();
    let reference = page("docs/spec.md");
    let words: Vec<&str> = reference
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .collect();
    let tables = schema["$defs"]
        .as_object()
        .unwrap()
        .values()
        .chain(schema["$defs"]["Check"]["oneOf"].as_array().unwrap())
        .chain([&schema]);
    for key in tables
        .filter_map(|table| table["properties"].as_object())
        .flat_map(|keys| keys.keys())
    {
        assert!(words.contains(&key.as_str()), "docs/spec.md lacks {key}");
    }
}
