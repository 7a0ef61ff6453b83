//! `fairmark verify` on specs that are wrong.

use crate::harness::*;

fn demo() -> Lab {
    let lab = Lab::new();
    lab.run("new demo").exits(0);
    lab
}

#[test]
fn a_wrong_claim_fails_with_its_reason() {
    let edits = [
        (
            "spec.toml",
            "stdout = \"9\\n\"",
            "stdout = \"8\\n\"",
            "example should pass, but is wrong",
        ),
        (
            "spec.toml",
            "-7 -2 -5",
            "5",
            "negative should fail, but passes",
        ),
        (
            "verify.toml",
            "score = 8",
            "score = 7",
            "the score should be 7, but is 8",
        ),
        (
            "verify.toml",
            "ada = { score = 10 }",
            "",
            "\"ada\" = { score = 10",
        ),
        (
            "verify.toml",
            "with = \"number < largest\"",
            "with = \"number <\"",
            "only because it does not build",
        ),
        (
            "starter/largest.c",
            "return",
            "puts(\"9\"); return",
            "starter earns points in example",
        ),
    ];
    for (file, from, to, reason) in edits {
        demo()
            .edit(&format!("demo/{file}"), from, to)
            .run("verify demo")
            .exits(1)
            .says(&[reason]);
    }
    demo()
        .edit("demo/verify.toml", "number > largest", "largest")
        .run("verify demo")
        .exits(2)
        .says(&["verify.toml:", "exactly one place"]);
}

#[test]
fn trials_can_be_listed_and_filtered() {
    let lab = demo();
    lab.run("verify demo --list")
        .exits(0)
        .says(&["demo::starter::c: test", "demo::fault::smallest: test"]);
    lab.run("verify demo --exact demo::reference")
        .exits(0)
        .says(&["1 passed"]);
    lab.run("verify demo nothing")
        .exits(2)
        .says(&["no trial's name matches"]);
}

#[test]
fn a_changed_explanation_fails_until_it_is_blessed() {
    let lab = demo();
    lab.edit(
        "demo/verify.toml",
        "samples =",
        "explanations = \"said\"\nsamples =",
    )
    .run("verify demo sample::")
    .exits(1)
    .says(&["--bless"]);
    lab.run("verify demo --bless").exits(0);
    lab.run("verify demo").exits(0);
    lab.edit("demo/said/bob.txt", "expected: -2", "expected: -3")
        .run("verify demo")
        .exits(1)
        .says(&["-        expected: -3"]);
}

#[test]
fn weak_spots_get_warnings() {
    let lab = Lab::c(
        &output_test(
            "a",
            "from_reference = [\"stdout\"]\nlimits = { memory = \"48MiB\" }",
        ),
        "",
    );
    let random = "memset(malloc(24 << 20), 1, 24 << 20); for (int i = 0; i < 16; i++) \
        printf(\"%d\", fgetc(fopen(\"/dev/urandom\", \"r\")) * N);";
    lab.edit(
        "spec/spec.toml",
        "name = \"t\"",
        "name = \"t\"\nreference = \"model\"",
    )
    .write("spec/model/p.c", c_main(&random.replace('N', "0")));
    lab.run("verify spec").exits(0).says(&[
        "nothing fails a",
        "less than 3× of headroom",
        "memory limit is 48 MiB",
    ]);
    lab.write("spec/model/p.c", c_main(&random.replace('N', "1")))
        .run("verify spec")
        .says(&["answered a/1 differently"]);
}

#[test]
fn surviving_mutants_are_listed_until_they_are_marked_harmless() {
    let lab = demo();
    let (was, now) = (
        "if (number > largest) largest = number;",
        "if (number >= largest) largest = number;",
    );
    lab.edit("demo/spec.toml", "cpu = \"5s\"", "cpu = \"200ms\"");
    lab.run("verify demo --mutants").exits(1).says(&[&format!(
        "survived: reference/largest.c:7\n  - {was}\n  + {now}"
    )]);
    let entry = format!(
        "[[harmless]]\nfile = \"largest.c\"\nwas = {was:?}\nnow = [{now:?}]\n\
         why = \"an equal number changes nothing\"\n"
    );
    lab.write("demo/verify.toml", lab.read("demo/verify.toml") + &entry)
        .run("verify demo --mutants largest.c:7")
        .exits(0)
        .says(&["1 harmless, 0 survived"]);
    lab.run("verify demo --mutants --sample 2 --seed 3")
        .says(&["2 mutants"]);
}

#[test]
fn a_reader_that_has_gone_is_no_error() {
    let lab = Lab::new();
    lab.run("new demo").exits(0);
    for args in ["verify demo", "verify demo --list"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(
            Outcome::of(lab.command(args).stdout(writer))
                .exits(0)
                .stderr,
            ""
        );
    }
}
