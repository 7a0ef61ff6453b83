//! Rare inputs that could give a mark to the wrong work or the wrong student, or show a student
//! something hidden.

use crate::harness::*;

fn lab() -> Lab {
    Lab::c(&output_test("a", "stdout = \"ok\\n\""), "puts(\"ok\");")
}

#[test]
fn a_fixed_hand_in_stays_fixed_and_stays_late() {
    let lab = lab();
    lab.write("class/pat_LATE_4101_88001_301234567_lab.zip", "PK")
        .write(
            "policy.toml",
            "format = 1\ndeadline = 2031-03-04T23:59:00Z\nlate.percent = 10\n",
        );
    lab.run("grade spec --class class --policy policy.toml --out out --reveal")
        .exits(3)
        .says(&["pat_4101  withheld", "out/fixed/pat_4101"]);
    lab.write("out/fixed/pat_4101/p.c", lab.read("ada/p.c"));
    (0..2).for_each(|_| {
        _ = lab
            .run("grade spec --class class --out out")
            .exits(0)
            .says(&["final score 0.9/1", "staff replaced"])
    });
    has(&lab.read("out/results.json"), &["\"revealed\": true"]);
}

#[test]
fn a_mark_goes_to_nobody_whose_other_details_disagree() {
    let lab = lab();
    lab.write(
        "class/submission_metadata.yml",
        "submission_1:\n  :submitters:\n  - {\":name\": Wei Chen, \":sid\": 7001, \":email\": \
         wei@example.edu}\n",
    );
    lab.write("class/submission_1/p.c", lab.read("ada/p.c"))
        .run("grade spec --class class --out out")
        .exits(0);
    let head = "Student,ID,SIS Login ID,Section,Lab\n\"Other, Kim\",7001,kim,A,\n\
        \"Chen, Wei\",12,wchen2,A,\n";
    let export = |sheet: &str| {
        lab.write("sheet.csv", sheet)
            .run("export out --to canvas --sheet sheet.csv --out up.csv")
    };
    export(head).exits(2).says(&["none of the graded students"]);
    export(&format!("{head}\"Chen, Wei\",13,wei,A,\n")).exits(0);
    assert_eq!(
        lab.read("up.csv"),
        format!("{head}\"Chen, Wei\",13,wei,A,1\n")
    );
    export(&format!("{head}\"Chen, Wei\",13,wei,A,4.5\n"))
        .exits(2)
        .says(&["--column"]);
}

#[test]
fn an_old_backup_is_never_graded_in_place_of_the_work() {
    let lab = lab();
    lab.edit(
        "spec/spec.toml",
        "files = [\"p.c\"]",
        "files = [\"p.c\", \"q.c\"]",
    )
    .run("pack spec --for student --out home")
    .exits(0);
    lab.write("home/p.c", lab.read("ada/p.c"))
        .write("home/Q2.c", "")
        .write("home/old/p.c", "old")
        .write("home/old/q.c", "");
    lab.run("check home").exits(0).says(&["not used: Q2.c"]);
    lab.run("submit home").exits(1).says(&["q.c is missing"]);
    lab.run("grade spec home").exits(3).says(&["in old/ and"]);
}

#[test]
fn names_that_an_lms_or_an_editor_changed_are_found() {
    let lab = lab();
    lab.write("class/al_101_901_p.c.txt", lab.read("ada/p.c"))
        .write("class/bo_102_902_my_lab.c", lab.read("ada/p.c"));
    lab.run("grade spec --class class --fail-under 1").exits(0);
    lab.edit(
        "spec/spec.toml",
        "files = [\"p.c\"]",
        "files = [\"p.c\", \"hw-2.c\", \"*.h\"]",
    )
    .write("ada/n-1.h", "")
    .write("ada/hw-2-1.c", "");
    lab.edit("ada/p.c", "int main", "#include \"n.h\"\nint main")
        .run("grade spec ada")
        .says(&["1/1", "took n-1.h as n.h", "took hw-2-1.c as hw-2.c"]);
    std::os::unix::fs::symlink(
        lab.path("ada"),
        lab.write("linked/README.md", "").path("linked/ada"),
    )
    .unwrap();
    lab.run("grade spec --class linked")
        .exits(3)
        .says(&["is a link"]);
}

#[test]
fn a_hidden_probe_reaches_neither_the_handout_nor_a_public_check() {
    let lab = lab();
    let programs = "probes = \"probes\"\nprograms.q = { build = \"cc exam.c -o q\", run = \
        [\"./q\"] }\nprograms.r.sources = [\"stress.c\"]\n\
        programs.p = { sources = [\"p.c\", \"open.c\"] }";
    lab.edit(
        "spec/spec.toml",
        "programs.p = { sources = [\"p.c\"] }",
        programs,
    )
    .write("spec/probes/open.c", "// no stress here\nint x;");
    lab.write("spec/probes/exam.c", "hush")
        .write("spec/probes/stress.c", "hush")
        .run("pack spec --for student --out home")
        .exits(0);
    let stored = lab.read("home/.fairmark/checks.json");
    assert!(
        stored.contains("open.c") && !stored.contains("exam.c") && !stored.contains("stress.c")
    );
    let said = lab
        .write("ada/p.c", "#include \"stress.c\"")
        .run("grade spec ada --audience student")
        .says(&["does not compile"])
        .stdout;
    assert!(!said.contains("hush"));
}

#[test_with::executable(python3)]
#[test]
fn a_python_program_starts_at_the_file_that_no_other_uses() {
    let lab = lab();
    lab.edit("spec/spec.toml", "p.c", "*.py").edit(
        "spec/spec.toml",
        "language.c",
        "language.python",
    );
    lab.write(
        "ada/helper.py",
        "'For solve.py'\nOK = 'ok'\nif __name__ == '__main__': print('self-test')",
    )
    .write("ada/solve.py", "import helper\nprint(helper.OK)");
    assert_eq!(
        lab.write("ada/a_scratch.py", b"# Ren\xe9\n").grade()["score"],
        1
    );
    assert_eq!(
        lab.write(
            "ada/test_solve.py",
            "import solve\nif __name__ == '__main__': print(1)"
        )
        .grade()["score"],
        1
    );
}

#[test_with::executable(javac)]
#[test]
fn a_java_program_starts_at_the_class_that_no_other_uses() {
    let lab = lab();
    lab.edit("spec/spec.toml", "p.c", "*.java").edit(
        "spec/spec.toml",
        "language.c",
        "language.java",
    );
    let main = |body: &str| format!("public static void main(String[] a) {{ {body} }}");
    lab.write("ada/Notes.java", b"// Ren\xe9\n");
    lab.write(
        "ada/Adder.java",
        format!("class Adder {{ /* {} Sum */ }}", main("")),
    );
    lab.write(
        "ada/SumTest.java",
        format!("package edu.x; class SumTest {{ {} }}", main("")),
    );
    let sum = main("System.out.println(\"ok\");");
    lab.write(
        "ada/Sum.java",
        format!("/*\npackage lab1;\n*/ package edu.x; class Solution {{ {sum} }}"),
    );
    assert_eq!(lab.grade()["score"], 1);
}

#[test]
fn code_that_copes_with_a_refused_allocation_passes_when_sanitized() {
    let lab = Lab::c(
        &output_test("a", "sanitize = true\nstdout = \"ok\\n\""),
        "void *volatile p = malloc(1ul << 50); if (!p) puts(\"ok\");",
    );
    assert_eq!(lab.grade()["score"], 1);
}

#[test]
fn results_in_the_classs_folder_are_no_hand_in() {
    let lab = lab();
    (0..2).for_each(|_| {
        _ = lab
            .run("grade spec --class . --out marks --fail-under 1")
            .exits(0)
    });
}

#[test]
fn an_input_file_cannot_take_the_programs_place() {
    let lab = Lab::c(
        &output_test("a", "files.p = \"data\"\nstdout = \"ok\\n\""),
        "puts(\"ok\");",
    );
    lab.write("spec/data", "")
        .run("grade spec ada")
        .exits(3)
        .says(&["file p has the name of the program"]);
}

#[test]
fn an_archive_beside_other_work_is_a_doubt_unless_submit_wrote_it() {
    let lab = lab();
    let pack = |name: &str| {
        Outcome::of(lab.program("tar").args(["czf", name, "-C", "old", "p.c"])).exits(0)
    };
    lab.write("old/p.c", c_main(""))
        .write("class/.eve/p.c", "")
        .write("class/README.txt", "");
    pack("ada/hand-in.zip");
    lab.run("grade spec ada")
        .exits(0)
        .says(&["1/1", "passed over the other files"]);
    pack("ada/final.tgz");
    lab.run("grade spec ada").exits(3).says(&["final.tgz"]);
    lab.run("grade spec --class ada/final.tgz")
        .exits(2)
        .says(&["not a zip"]);
    lab.write("old/p.c", lab.read("ada/p.c"));
    pack("class/al_101_901_a.tar-1.gz");
    lab.run("grade spec --class class --fail-under 1")
        .exits(0)
        .says(&["over .eve/", "over README.txt"]);
}

#[test]
fn marks_from_two_versions_of_a_spec_are_not_exported_together() {
    let lab = Lab::c(
        &["a", "b"]
            .map(|name| output_test(name, "stdout = \"\""))
            .concat(),
        "",
    );
    lab.write("bob/p.c", lab.read("ada/p.c"))
        .run("grade spec ada bob --test a --out out")
        .exits(0);
    has(
        &lab.read("out/grades.csv"),
        &["bob,,1,1,1,,,1,,only some tests were graded"],
    );
    lab.run("grade spec ada bob --out out").exits(0);
    for part in ["ada --test a", "ada"] {
        assert!(
            !lab.run(&format!("grade spec {part} --out out"))
                .exits(0)
                .stderr
                .contains("warning")
        );
    }
    lab.edit("spec/spec.toml", "points = 1", "points = 5")
        .run("grade spec ada --out out");
    lab.run("grade spec ada --out out")
        .says(&["the marks of bob are from an earlier version"]);
    let export = || lab.run("export out --to coursys --column c --out up.json");
    export()
        .exits(2)
        .says(&["ada is marked out of 10, but bob is marked out of 2"]);
    lab.run("grade spec ada bob --out out").exits(0);
    export().exits(0);
}

#[test]
fn a_handout_that_gives_something_away_is_refused_or_warned_of() {
    let lab = Lab::c(
        &output_test("a", "visibility = \"secret\"\npairs = \"t/*.in\""),
        "",
    );
    lab.edit(
        "spec/spec.toml",
        "[language.c]",
        "reference = \"t/model\"\n[language.c]\nprovided = \".\"",
    );
    lab.write("spec/t/1.in", "1")
        .write("spec/t/1.out", "2")
        .write("spec/t/model/p.c", c_main("putchar('2');"));
    lab.run("pack spec --for student --out home")
        .exits(2)
        .says(&["holds the spec itself"]);
    lab.edit("spec/spec.toml", "\".\"", "\"t\"")
        .run("pack spec --for student --out home")
        .exits(0)
        .says(&[
            "1.out, which is the same as a file of a hidden check",
            "model/p.c, which is the same as a file of the reference",
        ]);
}

#[test]
fn names_match_however_they_are_encoded_and_only_if_they_are_the_same() {
    let lab = lab();
    for name in ["Lee De\u{301}mo_1", "Pat Sample_2", "红队_3", "李明_4"] {
        lab.write(
            &format!("class/{name}_assignsubmission_file/p.c"),
            lab.read("ada/p.c"),
        );
    }
    let sheet = |grades: [&str; 4]| {
        let names = ["Lee Démo", "Pat\u{a0}Sample", "王芳", "李明"];
        let rows = (0..4).map(|i| format!("Participant {},{},{},10\n", i + 1, names[i], grades[i]));
        format!(
            "Identifier,Full name,Grade,Maximum Grade\n{}",
            rows.collect::<String>()
        )
    };
    lab.write("sheet.csv", sheet([""; 4]))
        .run("grade spec --class class --out out")
        .exits(0);
    lab.run("export out --to moodle --sheet sheet.csv --out up.csv")
        .exits(0)
        .says(&["红队_3 is not in"]);
    assert_eq!(lab.read("up.csv"), sheet(["1", "1", "", "1"]));
}

#[test]
fn a_download_that_lists_a_folder_twice_gives_no_two_hand_ins_one_id() {
    let lab = lab();
    lab.write(
        "class/submission_metadata.yml",
        "s_1:\n...\ns_1:\n...\ns_1:\n",
    )
    .write("class/s_1/p.c", lab.read("ada/p.c"));
    lab.run("grade spec --class class --out out")
        .exits(3)
        .says(&["s_1  1/1", "s_1 (2)  withheld", "s_1 (3)  withheld"]);
}
