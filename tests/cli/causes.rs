//! A class's failures by cause, and the staff's page of a hand-in.

use crate::harness::*;
use std::collections::BTreeMap;

/// The bugs of `tests/first-year`, each with what its report must say.
const BUGS: [(&str, &str); 11] = [
    ("unset-total", "is used before it is set, line"),
    (
        "end-of-input",
        "your loop does not stop at the end of input",
    ),
    ("same-output", "it prints the same for every input"),
    ("no-line-end", "the last line needs a line end"),
    ("prompt", "the answer is right, but the prompt must go"),
    ("void-main", "`main` is `void`"),
    ("integer-division", "as in a division of integers"),
    ("highest-from-zero", "`0` where `-3` should be"),
    ("skips-last-day", "`20` where `25` should be"),
    ("missing-semicolon", "a `;` is missing"),
    ("loop-declaration", "cannot declare a variable in a `for`"),
];

fn bug_of(id: &str) -> &str {
    id.rsplit_once('-').unwrap().0
}

/// The students of each group on a class page.
fn groups(page: &str) -> Vec<Vec<&str>> {
    let lists = page.split("<details class=\"cause\">").skip(1);
    let lists = lists.map(|group| group.split("</p>").next().unwrap());
    let links = lists.map(|list| list.split(".html\">").skip(1));
    links
        .map(|each| each.map(|it| it.split('<').next().unwrap()).collect())
        .collect()
}

#[test]
fn a_first_year_class_falls_into_a_group_for_each_bug_and_each_report_names_it() {
    let lab = Lab::new();
    let grade = "grade ROOT/tests/first-year --class ROOT/tests/first-year/class";
    let printed = lab.run(&format!("{grade} --out out")).exits(0).stdout;

    let reports = Vec::from_iter(printed.split("\n\n").filter(|it| it.contains("  (c)\n")));
    assert_eq!(reports.len(), 72);
    for report in reports.iter().filter(|it| !it.starts_with("right")) {
        let bug = bug_of(report.split(' ').next().unwrap());
        let start = Vec::from_iter(report.lines().take(3)).join("\n");
        has(&start, &[BTreeMap::from(BUGS)[bug]]);
        assert!(!report.contains("-std="), "{report}");
    }

    let page = lab.read("out/staff/index.html");
    let mut groups = groups(&page);
    groups.retain(|group| group.len() > 2);
    assert_eq!(groups.len(), BUGS.len(), "{groups:?}");
    for group in groups {
        let is_one_bug = group.iter().all(|id| bug_of(id) == bug_of(group[0]));
        assert!(is_one_bug && group.len() == 6, "{group:?}");
    }

    // All is in the cache by now, so only the diagnoses can differ.
    let [with, without] = ["", " --no-diagnosis"].map(|flag| {
        let class = lab.run(&format!("{grade} --format json{flag}")).json();
        let all = class["submissions"].as_array().unwrap().iter();
        Vec::from_iter(all.map(|own| (own["score"].clone(), verdicts(own))))
    });
    assert_eq!(with, without);
}

#[test]
fn a_check_that_nearly_everybody_fails_alike_is_flagged_to_staff_alone() {
    let tests = output_test("a", "stdout = 'colour'")
        + &output_test("b", "stdout = 'colour'\nargs = ['1']");
    let lab = Lab::c(&tests, "");
    for number in 0..6 {
        let main = format!("printf(argc > 1 ? \"x{number}\" : \"color\");");
        lab.write(&format!("class/s{number}/p.c"), c_main(&main));
    }

    let warning = "nearly everybody fails a/1 alike";
    let staff = lab
        .run("grade spec --class class --out out")
        .says(&[warning]);
    assert_eq!(staff.stderr.matches("nearly everybody").count(), 1);
    has(
        &lab.read("out/staff/index.html"),
        &[warning, "6 failures that no other student shares"],
    );
    assert!(
        !lab.run("grade spec --class class --audience student")
            .stderr
            .contains("everybody")
    );
}

#[test]
fn the_staffs_page_shows_the_code_as_text_and_keeps_it_through_a_regrade_and_a_merge() {
    let lab = Lab::c(&output_test("a", "stdout = 'ok'"), "");
    let crash = "/* </code><script> */\nint *volatile p = 0; *p = 1;";
    lab.write("class/ada/p.c", c_main(crash))
        .write("class/bob/p.c", c_main("printf(\"ok\");"));
    lab.run("grade spec --class class --shard 1/1 --out shard")
        .exits(0);
    lab.run("merge shard --out out").exits(0);
    std::fs::remove_dir_all(lab.path("class/ada")).unwrap();
    lab.write("class/bob/p.c", c_main("puts(\"new\");"));
    lab.run("grade spec class/bob --out out").exits(0);

    let page = lab.read("out/staff/hand-ins/ada.html");
    has(
        &page,
        &[
            "<a href=\"#file-1-line-7\">see p.c:7</a>",
            "<div id=\"file-1-line-7\" class=\"marked\">",
            "<span class=\"keyword\">volatile</span>",
            "/* &#60;/code&#62;&#60;script&#62; */",
        ],
    );
    assert!(!page.contains("<script") && !lab.read("out/students/ada.html").contains("file-1"));
    has(&lab.read("out/staff/hand-ins/bob.html"), &["&#34;new&#34;"]);
    assert_eq!(files_under(&lab.path("out/staff/code")).len(), 2);
}

#[test_with::executable(python3)]
#[test]
fn a_lone_students_entry_names_each_test_of_a_suite_that_is_wrong() {
    let test = suite_test("t", "unittest", "sources = [\"test_m.py\"]");
    let lab = Lab::with_language("python", "files = [\"m.py\"]", &test);
    let tests = "import unittest, m\nclass T(unittest.TestCase):\n  \
        def test_a(self): self.assertEqual(m.A, 1)\n  def test_b(self): self.assertEqual(m.B, 2)\n";
    lab.with_reference("m.py", "A, B = 1, 2\n")
        .write("spec/test_m.py", tests)
        .write("class/ada/m.py", "A, B = 5, 6\n");

    lab.run("grade spec --class class --out out").exits(0);
    has(
        &lab.read("out/staff/index.html"),
        &["got 5; also wrong: T.test_b"],
    );
}
