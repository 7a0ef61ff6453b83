//! Manual tests, the marking sheet, comments and overrides.

use crate::class::{MOODLE, RIGHT, WRONG, by_id, lab, saved, zip};
use crate::harness::*;
use serde_json::json;

const MANUAL: &str = "[[test]]\nname = 'style'\npoints = 5\nmanual = true\n\
    [[test]]\nname = 'design'\npoints = 5\nmanual = true\nrubric = { names = 2, layout = 3 }\n";

fn lab_with_manual_tests() -> Lab {
    let lab = lab();
    lab.write("spec/spec.toml", lab.read("spec/spec.toml") + MANUAL);
    lab
}

/// `ada` is right and `bob` is wrong, and both are graded into `out`.
fn graded_class() -> Lab {
    let lab = lab_with_manual_tests();
    lab.write("class/ada/p.c", RIGHT)
        .write("class/bob/p.c", WRONG);
    lab.run("grade spec --class class --out out").exits(0);
    lab
}

/// A sheet with cells changed, each by its row, from 1 below the headings, and by its heading.
fn edited(sheet: &str, delimiter: u8, cells: &[(usize, &str, &str)]) -> String {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .from_reader(sheet.as_bytes());
    let rows = reader.deserialize::<Vec<String>>();
    let mut rows = Vec::from_iter(rows.map(Result::unwrap));
    for (row, heading, value) in cells {
        let column = rows[0].iter().position(|it| it == heading).unwrap();
        rows[*row][column] = value.to_string();
    }

    let mut writer = csv::WriterBuilder::new()
        .delimiter(delimiter)
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::new());
    rows.iter()
        .for_each(|row| writer.write_record(row).unwrap());
    String::from_utf8(writer.into_inner().unwrap()).unwrap()
}

impl Lab {
    fn fill_in(&self, name: &str, cells: &[(usize, &str, &str)]) -> &Lab {
        self.write(name, edited(&self.read("out/marking.csv"), b',', cells))
    }

    fn mark(&self, sheet: &str) -> Outcome {
        self.run(&format!("grade spec --marking {sheet} --out out"))
    }

    fn field(&self, pointer: &str) -> serde_json::Value {
        by_id(&saved(self, "out"), pointer)
    }
}

#[test]
fn a_class_goes_from_a_download_through_two_markers_and_a_regrade_to_an_export() {
    let lab = lab_with_manual_tests();
    let download = zip(&[
        ("Kim Other_3303_assignsubmission_file_p.c", RIGHT.as_bytes()),
        ("Lee Démo_3302_assignsubmission_file_p.c", WRONG.as_bytes()),
        (
            "Pat Sample_3301_assignsubmission_file_p.c",
            RIGHT.as_bytes(),
        ),
    ]);
    let policy = "format = 1\ndeadline = '2031-03-04 23:59Z'\nlate.percent = 50\n\
                  [received]\n'Pat Sample' = '2031-03-05 08:00Z'";
    lab.write("download.zip", download)
        .write("policy.toml", policy);
    lab.write("worksheet.csv", MOODLE.replace("10.00", "20.00"));
    let grade = "grade spec --class download.zip --policy policy.toml --out out";
    lab.run(grade)
        .exits(0)
        .says(&["10/20 so far, with 10 to mark", "identical files"]);

    // One saves with semicolons in Windows-1252, and the other with tabs in UTF-16.
    let sheet = lab.read("out/marking.csv");
    let first = [
        (1, "style", "5"),
        (2, "style", "2,5"),
        (3, "style", "4"),
        (2, "comment", "Très \"bien\";\nou <b>presque"),
    ];
    let first = edited(&sheet, b';', &first);
    lab.write("first.csv", encoding_rs::WINDOWS_1252.encode(&first).0);
    let mut second = vec![(2, "comment", "=Tidy ✓"), (1, "design: names", "1")];
    second.extend(
        [2, 3]
            .into_iter()
            .flat_map(|row| [(row, "design: names", "2"), (row, "design: layout", "1.5")]),
    );
    let second = format!("\u{feff}{}", edited(&sheet, b'\t', &second));
    lab.write(
        "second.csv",
        Vec::from_iter(second.encode_utf16().flat_map(u16::to_le_bytes)),
    );
    lab.mark("first.csv").exits(0);
    lab.mark("second.csv").exits(0);

    lab.edit(
        "spec/spec.toml",
        "stdout = \"ok\\n\"",
        "stdout = \"<script>=ok\\n\"",
    );
    lab.run(grade).exits(0);
    lab.run("export out --to moodle --sheet worksheet.csv --out upload.csv")
        .exits(0)
        .says(&["Kim Other", "3 of its points are pending", "Wrote 2 marks"]);
    has(
        &lab.read("upload.csv"),
        &[
            "Submitted,3.75,20.00,Yes,-,Well done\r\n",
            "Submitted,16,20.00,Yes,-,\"Très \"\"bien\"\";<br>ou &lt;b&gt;presque<br>=Tidy ✓\"\r\n",
            "kother@example.edu,Submitted,6.50,",
        ],
    );
}

#[test]
fn a_sheet_of_ids_marks_and_comments_serves_without_a_folder() {
    let lab = graded_class();
    lab.write(
        "m.csv",
        "Notes\n\nID,Style,design,Comment\nada,4,5,Good\nbob,,1,\n",
    );
    let results = lab
        .run("grade spec --class class --marking m.csv --format json")
        .exits(0)
        .json();
    assert_eq!(by_id(&results, "/score"), json!({"ada": 19, "bob": 1}));
    assert_eq!(by_id(&results, "/pending"), json!({"ada": 0, "bob": 5}));
    assert_eq!(by_id(&results, "/max_score"), json!({"ada": 20, "bob": 20}));
}

#[test]
fn each_bad_row_is_named_and_nothing_is_taken() {
    let lab = graded_class();
    let before = files_under(&lab.path("out"));
    let rows = "id,style,comment\nada,3,\n\nbob,6,\nzed,1,\nbob,-1,\nbob,good,\nbob,4,5\nbob,4,a,b\n\
                ada,2,\nbob,1,\"open\nada,1,x\n";
    lab.write("m.csv", rows).mark("m.csv").exits(2).says(&[
        "m.csv, row 4 (bob): 6 for style is out of range",
        "row 5 (zed): there is no student",
        "row 6 (bob): -1 for style is out of range",
        "row 7 (bob): `good` for style is not a number",
        "row 8 (bob): the comment is only `5`",
        "row 9 (bob): `b` is under no heading",
        "row 10 (ada): ada has 2 for style here, and 3 in",
        "row 11 (bob): the comment runs on into the row of ada",
    ]);
    lab.run("grade spec --class class --marking m.csv --out out")
        .exits(2);
    assert_eq!(files_under(&lab.path("out")), before);
}

#[test]
fn a_sheet_that_is_out_of_date_undoes_nothing_and_an_edit_in_place_is_kept() {
    let lab = graded_class();
    lab.fill_in("a.csv", &[(1, "style", "1"), (2, "style", "1")])
        .mark("a.csv")
        .exits(0);
    lab.fill_in("stale.csv", &[(2, "style", "2")]);
    lab.fill_in("out/marking.csv", &[(1, "style", "3")]);
    lab.run("grade spec class/bob --out out").exits(0);

    lab.mark("stale.csv").exits(0);
    lab.mark("a.csv").exits(0);
    assert_eq!(lab.field("/tests/1/score"), json!({"ada": 3, "bob": 2}));

    lab.edit("stale.csv", "5 + 2 + 3,1,", "5 + 2 + 3,4,")
        .mark("stale.csv");
    assert_eq!(lab.field("/tests/1/score"), json!({"ada": 4, "bob": 2}));

    lab.fill_in("b.csv", &[(1, "style", ""), (2, "style", "clear")])
        .mark("b.csv")
        .exits(0);
    assert_eq!(lab.field("/pending"), json!({"ada": 5, "bob": 10}));
}

#[test]
fn a_mark_for_other_files_is_flagged_until_it_is_confirmed() {
    let lab = graded_class();
    lab.fill_in("m.csv", &[(2, "style", "4")])
        .write("class/bob/p.c", RIGHT);
    lab.run("grade spec --class class --out out").exits(0);
    lab.mark("m.csv")
        .exits(0)
        .says(&["the files of bob have changed"]);
    assert_eq!(
        lab.field("/tests/1/by_hand")["bob"],
        json!({"score": 4, "files_changed": true})
    );

    lab.fill_in("m.csv", &[(2, "files changed", "OK")])
        .mark("m.csv")
        .exits(0);
    assert_eq!(lab.field("/tests/1/by_hand")["bob"], json!({"score": 4}));
}

#[test]
fn marks_outlast_a_spec_without_their_test_and_the_loss_of_the_results() {
    let lab = graded_class();
    lab.fill_in("m.csv", &[(1, "style", "4")])
        .mark("m.csv")
        .exits(0);
    lab.edit("spec/spec.toml", "'style'", "'looks'");
    lab.run("grade spec --class class --out out")
        .exits(0)
        .says(&["`style` of ada is kept"]);

    std::fs::remove_file(lab.path("out/results.json")).unwrap();
    lab.edit("spec/spec.toml", "'looks'", "'style'");
    lab.run("grade spec --class class --out out").exits(0);
    assert_eq!(lab.field("/score")["ada"], 14);
}

#[test]
fn an_override_of_a_test_that_is_gone_stops_no_regrade() {
    let lab = graded_class();
    let cells = [
        (2, "override", "a"),
        (2, "override points", "7"),
        (2, "override reason", "r"),
    ];
    lab.fill_in("m.csv", &cells).mark("m.csv").exits(0);
    lab.edit("spec/spec.toml", "name = \"a\"", "name = 'b'");
    lab.run("grade spec --class class --out out")
        .exits(0)
        .says(&["`the override of a` of bob is kept"]);

    lab.edit("m.csv", ",7,", ",8,")
        .mark("m.csv")
        .exits(2)
        .says(&["no automatic test `a`"]);
}

#[test]
fn the_mark_of_one_who_was_absent_follows_them_to_a_hand_in_under_another_id() {
    let lab = graded_class();
    lab.write(
        "roster.csv",
        "login,email\nada,a@x.edu\nbob,b@x.edu\ncy,c@x.edu\n",
    );
    lab.write("m.csv", "id,style\ncy,4\n");
    lab.mark("m.csv --roster roster.csv")
        .exits(0)
        .says(&["does not count"]);

    lab.write("class/c@x.edu/p.c", RIGHT)
        .run("grade spec --class class --out out")
        .exits(0);
    assert_eq!(lab.field("/score")["c@x.edu"], 14);
}

#[test]
fn an_id_that_a_spreadsheet_took_for_a_number_is_still_known() {
    let lab = lab_with_manual_tests();
    lab.write("class/007/p.c", RIGHT)
        .write("class/7/p.c", WRONG);
    lab.run("grade spec --class class --out out").exits(0);
    lab.fill_in("m.csv", &[(1, "id", "7"), (1, "style", "4")])
        .mark("m.csv")
        .exits(0);
    assert_eq!(lab.field("/score"), json!({"007": 14, "7": 0}));

    lab.fill_in("m.csv", &[(2, "id", "99"), (2, "style", "4")])
        .mark("m.csv")
        .exits(2);
}

#[test]
fn students_see_marks_comments_and_overrides_only_once_revealed() {
    let lab = graded_class();
    let head = "id,style,comment,override,override points,override reason\n";
    lab.write("m.csv", format!("{head}bob,,,a,7,\n"))
        .mark("m.csv")
        .exits(2)
        .says(&["reason"]);
    let before = lab.read("out/students/bob.html");

    lab.write("m.csv", format!("{head}bob,4,<i>MARKER,a,7,Our slip\n"))
        .mark("m.csv")
        .exits(0);
    lab.run("grade spec --class class --out out --no-cache")
        .exits(0);
    assert_eq!(lab.field("/score")["bob"], 11);
    assert_eq!(lab.read("out/students/bob.html"), before);

    lab.run("grade spec --reveal --out out").exits(0);
    let page = lab.read("out/students/bob.html");
    has(
        &page,
        &[
            "11/20",
            "i&#62;MARKER",
            "staff set this score: Our slip",
            "4/5",
            "names: ?/2",
        ],
    );
    assert!(!lab.read("out/students/ada.html").contains("MARKER"));
}

#[test]
fn a_manual_test_fails_no_students_check_and_is_left_to_gradescopes_rubric() {
    let lab = lab_with_manual_tests();
    lab.with_reference("p.c", RIGHT).run("verify spec").exits(0);
    lab.run("pack spec --for student --out home").exits(0);
    lab.write("home/p.c", RIGHT);
    Outcome::of(lab.command("check").current_dir(lab.path("home")))
        .exits(0)
        .says(&[
            "10/20",
            "The public checks pass. Staff mark 10 points by hand.",
            "layout: ?/3",
        ]);

    lab.run("pack spec --for gradescope --out bundle.zip")
        .exits(0)
        .says(&["add a question worth 5"]);
    let mut bundle =
        ::zip::ZipArchive::new(std::fs::File::open(lab.path("bundle.zip")).unwrap()).unwrap();
    let checks = std::io::read_to_string(bundle.by_name(".fairmark/checks.json").unwrap());
    assert!(!checks.unwrap().contains("style"));
}

#[test]
fn a_manual_test_that_cannot_be_meant_is_refused() {
    for (keys, problem) in [
        (
            "name = 's'\nmanual = true\nrubric = { x = 1 }",
            "add up to 1",
        ),
        ("name = 's'\nrubric = { x = 5 }", "only a manual test"),
        ("name = 's'\nmanual = true\nneeds = ['a']", "no `needs`"),
        (
            "name = 'Comment'\nmanual = true",
            "has a column of this name",
        ),
        ("name = 's'", "or `manual = true`"),
    ] {
        let lab = Lab::c(
            &(output_test("a", "stdout = ''") + "[[test]]\npoints = 5\n" + keys),
            "",
        );
        lab.run("grade spec ada").exits(2).says(&[problem]);
    }
}

#[test_with::executable(chromium)]
#[test]
fn a_comment_stays_text_in_a_browser_and_identical_hand_ins_are_listed() {
    let lab = graded_class();
    lab.write("class/cy/p.c", RIGHT)
        .write("m.csv", "id,comment\nada,<script>document.title=1</script>");
    lab.run("grade spec --class class --marking m.csv --reveal --out out")
        .exits(0);
    has(
        &lab.dom("out/students/ada.html"),
        &["<title>t: ada", "<blockquote>&lt;script&gt;"],
    );
    has(
        &lab.dom("out/staff/index.html"),
        &["Identical hand-ins", "10 still to mark"],
    );
    assert_eq!(saved(&lab, "out")["identical"], json!([["ada", "cy"]]));
    assert!(!lab.read("out/students/cy.html").contains("dentical"));
}

#[test]
fn each_marker_changes_and_clears_only_their_own_comment() {
    let lab = graded_class();
    lab.fill_in("a.csv", &[(1, "comment", "Good name")])
        .fill_in("b.csv", &[(1, "comment", "Short")]);
    lab.mark("a.csv --marking b.csv").exits(0);
    lab.edit("a.csv", "Good name", "Good names")
        .mark("a.csv")
        .exits(0);
    assert_eq!(lab.field("/comment")["ada"], "Good names\nShort");

    lab.edit("a.csv", "Good names", "clear")
        .mark("a.csv")
        .exits(0);
    lab.write("typed.csv", "id,comment\nada,Late")
        .mark("typed.csv --marking a.csv")
        .exits(0);
    assert_eq!(lab.field("/comment")["ada"], "Short\nLate");
}

#[test]
fn an_export_waits_for_the_edits_in_the_folders_own_sheet() {
    let lab = graded_class();
    let cells = [
        (1, "style", "4"),
        (1, "design: names", "2"),
        (1, "design: layout", "3"),
        (1, "comment", "Neat"),
    ];
    lab.fill_in("out/marking.csv", &cells);
    let export = "export out --to coursys --column c --out m.json";
    lab.run(export).exits(2).says(&["not in the marks yet"]);

    lab.run("grade spec --out out").exits(0);
    lab.run(export).exits(0).says(&["Wrote 1 mark"]);
    has(&lab.read("m.json"), &["\"mark\": 19", "19/20\\nNeat"]);
}
