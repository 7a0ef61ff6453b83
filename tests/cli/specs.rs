//! Reading specs: the smallest one, mistakes, and files as people save them.

use crate::harness::*;

const SMALLEST: &str = include_str!("../format-1/spec.toml");
const SUM: &str = "#include <stdio.h>\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); \
    printf(\"%d\\n\", a + b); }\n";

#[test]
fn the_smallest_spec_works_however_it_is_saved() {
    let multi_line = SMALLEST.replace("\"3\\n\"", "\"\"\"\n3\n\"\"\"");
    let utf16: Vec<u8> = format!("\u{feff}{SMALLEST}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for spec in [
        SMALLEST.into(),
        format!("\u{feff}{}", multi_line.replace('\n', "\r\n")).into_bytes(),
        utf16,
    ] {
        let lab = Lab::new();
        lab.write("spec.toml", spec).write("ada/sum.c", SUM);
        let results = lab.run("grade spec.toml ada --format json").exits(0).json();
        let ada = &results["submissions"][0];
        let seen = serde_json::json!([
            results["format"],
            results["assignment"],
            ada["id"],
            ada["score"],
            ada["max_score"],
            ada["tests"][0]["checks"][0]["name"]
        ]);
        assert_eq!(seen.to_string(), r#"[1,"sum","ada",2.5,2.5,"adds/1"]"#);
    }
}

#[test]
fn a_misspelt_key_gets_file_line_caret_and_the_nearest_key() {
    let lab = Lab::new();
    lab.write("spec.toml", SMALLEST.replace("points =", "pionts ="))
        .write("ada/sum.c", SUM);
    insta::assert_snapshot!(lab.run("grade spec.toml ada").exits(2).stderr);
}

#[test]
fn each_mistake_is_refused_with_its_cause() {
    let mistakes = [
        ("stdout =", "stdot =", "did you mean `stdout`"),
        ("program =", "progam =", "did you mean `program`"),
        ("kind =", "knid =", "no `kind`"),
        ("\"output\"", "\"outptu\"", "did you mean `output`"),
        ("\"public\"", "\"hidden\"", "`secret`"),
        ("\"1s\"", "1", "with a unit"),
        ("\"128MiB\"", "\"128\"", "with a unit"),
        ("2.5", "-1", "cannot be negative"),
        ("2.5", "0.1234567", "six decimals"),
        ("2.5", "nan", "six decimals"),
        ("2.5", "2,5", "spec.toml:14"),
        ("format = 1", "format = 2", "newer fairmark"),
        ("format = 1", "", "`format` is missing"),
        ("\"adds\"", "“adds”", "straight quotes"),
        (
            "program = \"sum\"",
            "program = \"summ\"",
            "did you mean `sum`",
        ),
        (
            "sources = [\"sum.c\"]",
            "sources = [\"sun.c\"]",
            "neither handed in nor provided",
        ),
        ("language.c]", "language.cc]", "did you mean `c`"),
        ("stdout = \"3\\n\"", "", "expects nothing"),
        (
            "stdout = \"3\\n\"",
            "stdout_file = \"gone.txt\"",
            "cannot read",
        ),
        (
            "stdout = \"3\\n\"",
            "from_reference = [\"stdout\"]",
            "needs a reference",
        ),
        (
            "points = 2.5",
            "points = 2.5\nneeds = [\"adds\"]",
            "no earlier test",
        ),
        (
            "programs.sum",
            "provided = \"ada\"\nprograms.sum",
            "also a provided file",
        ),
    ];
    let lab = Lab::new();
    for (from, to, cause) in mistakes {
        lab.write("spec.toml", SMALLEST)
            .edit("spec.toml", from, to)
            .write("ada/sum.c", SUM);
        lab.run("grade spec.toml ada")
            .exits(2)
            .says(&[cause, "spec.toml:", "^"]);
    }
    lab.write("spec.toml", b"format = 1\n# caf\xe9\n")
        .run("grade spec.toml ada")
        .exits(2)
        .says(&["line 2", "UTF-8"]);
    lab.write(
        "spec.toml",
        format!("format = 1\nx = {}", "[".repeat(100_000)),
    )
    .run("grade spec.toml ada")
    .exits(2);
    lab.write("spec.toml", vec![b'#'; 9 << 20])
        .run("grade spec.toml ada")
        .exits(2)
        .says(&["limit of 8 MiB"]);
}

#[test]
fn the_published_schema_is_the_generated_one() {
    let lab = Lab::new();
    lab.run("new demo").exits(0);
    assert!(
        lab.read("demo/spec.schema.json") == include_str!("../../docs/spec.schema.json"),
        "copy it from the folder that `fairmark new` writes"
    );
    lab.run("new demo").exits(2).says(&["exists already"]);
}
