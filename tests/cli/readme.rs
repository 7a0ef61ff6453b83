//! The page that `pack` writes into every handout.

use crate::harness::*;

/// A spec with no handout.md, these top-level keys, and one test of this visibility.
fn lab(keys: &str, visibility: &str) -> Lab {
    let test = output_test("t", "stdout = \"\"");
    let visible = format!("points = 1\nvisibility = \"{visibility}\"");
    let lab = Lab::c(&test.replace("points = 1", &visible), "");
    lab.edit("spec/spec.toml", "[language", &format!("{keys}\n[language"));
    lab
}

fn readme(lab: &Lab, flags: &str) -> String {
    lab.run(&format!("pack spec --for {flags} --out home"))
        .exits(0);
    let text = lab.read("home/README.txt");
    std::fs::remove_dir_all(lab.path("home")).unwrap();
    text
}

#[test]
fn a_bare_spec_gets_a_page_that_names_no_address() {
    let text = readme(&lab("", "public"), "student");
    has(
        &text,
        &[
            "This handout does not hold it",
            "    fairmark check ",
            "c: p.c",
            "writes hand-in.zip",
            "If you have not been told where, ask the course staff",
            "no release tests, and so no tokens",
        ],
    );
    assert!(!text.contains("://") && !text.contains("described in"));
}

#[test]
fn the_terms_of_tokens_are_the_specs() {
    for (terms, said) in [
        ("", "You have 3 tokens. Each comes back 24 hours after"),
        ("", "Every public check must pass first"),
        ("", "names the first 2 that fail"),
        (
            "tokens = 1, period = '100min'",
            "1 token. Each comes back 100 minutes",
        ),
        ("needs_public = false", "even if a public check fails"),
        ("named = 0", "does not name those that fail"),
        ("tokens = 0", "it has no tokens"),
    ] {
        let lab = lab(&format!("release = {{ {terms} }}"), "release");
        has(&readme(&lab, "student"), &[said]);
    }
}

#[test]
fn each_target_says_where_fairmark_comes_from() {
    let lab = lab("", "public");
    for (flags, said) in [
        (
            "student --binary",
            ["the file called fairmark", "./fairmark check"],
        ),
        ("ci", ["the file called fairmark", "each push"]),
        (
            "ci --git https://a.invalid/f",
            ["--git https://a.invalid/f", " fairmark check"],
        ),
        (
            "ci --binary-url https://a.invalid/f",
            ["--url https://a.invalid/f", "./fairmark check"],
        ),
    ] {
        has(&readme(&lab, flags), &said);
    }
}

#[test]
fn the_courses_words_replace_the_defaults_and_stay_text() {
    let keys = "hand_in = \"Upload <it>\\nby noon.\\u001b[2J\"\nget_fairmark = 'It is on lab_1.'";
    let lab = lab(keys, "public");
    let text = readme(&lab, "student");
    has(&text, &["Upload <it>\nby noon.\\x1b[2J", "It is on lab_1."]);
    assert!(!text.contains("ask the course staff"));

    lab.edit("spec/spec.toml", "It is on lab_1.", " ")
        .run("pack spec --for student --out home")
        .exits(2)
        .says(&["this is empty"]);
}

#[test]
fn the_page_takes_no_name_of_the_courses() {
    let lab = lab("handout = ['readme.md', 'how-to-hand-in.txt']", "public");
    lab.write("spec/readme.md", "ours")
        .write("spec/how-to-hand-in.txt", "ours too")
        .run("pack spec --for student --out home")
        .exits(0)
        .says(&["in HOW-TO-HAND-IN, since"]);

    assert_eq!(lab.read("home/readme.md"), "ours");
    assert_eq!(lab.read("home/how-to-hand-in.txt"), "ours too");
    assert!(!lab.path("home/README.txt").exists());
    has(&lab.read("home/HOW-TO-HAND-IN"), &["readme.md"]);
}

#[test]
fn the_page_is_not_handed_in_as_a_students_work() {
    for wanted in ["*.txt", "README.txt", "README.md", "answers.txt"] {
        let lab = lab("", "public");
        let files = format!("files = [\"p.c\", \"{wanted}\"]");
        lab.edit("spec/spec.toml", "files = [\"p.c\"]", &files)
            .run("pack spec --for student --out home")
            .exits(0);

        lab.write("home/p.c", c_main(""));
        let mut submit = lab.command("submit");
        Outcome::of(submit.current_dir(lab.path("home")))
            .exits(1)
            .says(&[wanted]);
    }
}
