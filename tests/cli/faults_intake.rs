//! Names and downloads that need a guess. It rests on evidence and shows, or the mark is withheld.

use crate::class::{RIGHT, WRONG, by_id, lab, saved};
use crate::harness::*;
use serde_json::json;

const UUID: &str = "0b9d6f2e-1c3a-4e5f-8a7b-9c0d1e2f3a4b";

/// Grades a right program of two files, as each system may have renamed them. A file is its stem,
/// its extension and its text.
fn renamed_files_pass(language: &str, start: [&str; 3], helper: [&str; 3]) {
    let lab = lab();
    let (sources, helpers) = (format!("*.{}", start[1]), format!("*.{}", helper[1]));
    let files = format!("files = [{sources:?}]\noptional = [{helpers:?}]");
    lab.edit("spec/spec.toml", "files = [\"p.c\"]", &files)
        .edit("spec/spec.toml", "p.c", &sources)
        .edit("spec/spec.toml", "language.c", language);

    let stacked = format!(" - Copy (2)-{UUID}");
    for (place, suffixes) in [
        ("canvas/pat_4101_88001_", ["-1", " (1)-1"]),
        ("canvas/lee_4102_88002_", [" (3)", &stacked]),
        ("moodle/Pat_31_assignsubmission_file/", [" (1)", " copy"]),
        ("plain/ada/", ["", " - Copy"]),
    ] {
        for ([stem, extension, text], suffix) in [start, helper].into_iter().zip(suffixes) {
            lab.write(&format!("{place}{stem}{suffix}.{extension}"), text);
        }
    }

    let note = format!(" as {}.{}", helper[0], helper[1]);
    for class in ["canvas", "moodle", "plain"] {
        lab.run(&format!("grade spec --class {class} --fail-under 10"))
            .exits(0)
            .says(&[&note]);
    }
}

#[test_with::executable(python3)]
#[test]
fn a_renamed_python_module_is_imported() {
    let main = ["solve", "py", "import helper\nprint(helper.OK)\n"];
    renamed_files_pass("language.python", main, ["helper", "py", "OK = 'ok'\n"]);
}

#[test]
fn a_renamed_header_is_included() {
    let main = "#include <stdio.h>\n#include \"word.h\"\nint main(void) { puts(OK); }\n";
    let header = ["word", "h", "#define OK \"ok\"\n"];
    renamed_files_pass("language.c", ["main", "c", main], header);
}

#[test_with::executable(javac)]
#[test]
fn a_renamed_java_file_is_named_after_its_type() {
    let main = "public class Sum { \
        public static void main(String[] a) { System.out.println(Word.OK); } }";
    let word = "public interface Word { String OK = \"ok\"; }";
    renamed_files_pass(
        "language.java",
        ["Sum", "java", main],
        ["Word", "java", word],
    );
}

#[test]
fn a_renamed_rust_module_is_found() {
    let main = "mod word;\nfn main() { println!(\"{}\", word::OK); }\n";
    let word = ["word", "rs", "pub const OK: &str = \"ok\";\n"];
    renamed_files_pass("language.rust", ["solve", "rs", main], word);
}

#[test]
fn a_real_name_stays_and_two_versions_of_a_needed_file_withhold_the_mark() {
    let lab = lab();
    lab.edit("spec/spec.toml", "p.c", "*.c")
        .edit("spec/spec.toml", "files", "optional = [\"*.h\"]\nfiles")
        .write("ada/part-1.c", format!("#include \"part.h\"\n{RIGHT}"))
        .write("ada/part-2.c", "enum part { TWO };\n")
        .write("ada/part.h", "");
    let graded = lab.grade();
    assert_eq!(
        [&graded["score"], &graded["notes"]],
        [&json!(10), &json!(null)]
    );

    std::fs::remove_file(lab.path("ada/part.h")).unwrap();
    lab.write("ada/part (1).h", "// old")
        .write("ada/part (2).h", "// new")
        .run("grade spec ada")
        .exits(3)
        .says(&["both part (1).h and part (2).h could be part.h", "Keep one"]);
}

#[test]
fn a_number_at_the_start_of_a_canvas_files_name_is_no_id() {
    let lab = lab();
    let sheet = "Student,ID,Section,t (9)\n\"Sample, Pat\",4101,A,\n\"Demo, Lee\",4102,A,\n";
    lab.write("class/samplepat_4101_88001_301234567_p.c", RIGHT)
        .write("class/demolee_4102_88002_301234568_p.c", RIGHT)
        .write("class/demolee_4102_88003_301234568_report.pdf", "")
        .write("sheet.csv", sheet);

    lab.run("grade spec --class class --roster sheet.csv --out out")
        .exits(0)
        .says(&["took 4101 for the Canvas user's id"]);
    assert_eq!(
        by_id(&saved(&lab, "out"), "/score"),
        json!({"samplepat_4101": 10, "demolee_4102": 10})
    );
}

#[test]
fn work_that_coursys_only_points_to_is_withheld() {
    let lab = lab();
    let script = "git clone git@example.edu:a.git a && cd a && git checkout tags/v1\n\
        # url:git@example.edu:a.git\n# tag:v1";
    let page = "<meta http-equiv=\"Refresh\" content=\"0; URL=https://example.edu\">";
    lab.write("class/summary.csv", "Userid,Last Submission\n")
        .write("class/tag/code.sh", script)
        .write("class/retag/2031-03-01-09-00-00/p.c", WRONG)
        .write("class/retag/2031-03-02-09-00-00/code.sh", script)
        .write("class/url/code.html", page)
        .write("class/typed/code.txt", RIGHT)
        .write("class/both/p.c", RIGHT)
        .write("class/both/code.sh", script)
        .write("class/demo/2031-03-01-09-00-00/p.c", RIGHT)
        .write("class/demo/2031-03-02-09-00-00/video.html", page);

    lab.run("grade spec --class class --out out")
        .exits(3)
        .says(&["code.sh only names a git tag", "Fetch the work", "fixed"]);
    assert_eq!(
        by_id(&saved(&lab, "out"), "/score"),
        json!({"tag": null, "retag": null, "url": null, "typed": null, "both": 10, "demo": 10})
    );
}

#[test]
fn a_link_or_typed_text_in_place_of_an_upload_is_withheld() {
    let lab = lab();
    let typed = "assignsubmission_onlinetext/onlinetext.html";
    lab.write("canvas/pat_4101_link.html", "")
        .write("canvas/lee_4102_text.html", RIGHT)
        .write(&format!("moodle/Pat_31_{typed}"), RIGHT)
        .write(&format!("moodle/Lee_32_{typed}"), "See my file.")
        .write("moodle/Lee_32_assignsubmission_file/p.c", RIGHT);

    for (class, scores) in [
        ("canvas", json!({"pat_4101": null, "lee_4102": null})),
        ("moodle", json!({"Pat_31": null, "Lee_32": 10})),
    ] {
        let command = format!("grade spec --class {class} --format json");
        let outcome = lab.run(&command).exits(3).says(&["only the text in"]);
        assert_eq!(by_id(&outcome.json(), "/score"), scores);
    }
}

#[test]
fn a_line_separator_in_gradescopes_metadata_spoils_nothing() {
    let lab = lab();
    let metadata = "submission_1:\n  :results:\n    output: |\n      one\n\
        \u{2028}      two\u{2028}  \
        :submitters:\n  - :name: 'Pat\u{2028}      Sample'\n    :email: pat@example.edu\n";
    lab.write("class/submission_metadata.yml", metadata)
        .write("class/submission_1/p.c", RIGHT);

    let outcome = lab.run("grade spec --class class --format json").exits(0);
    assert_eq!(
        by_id(&outcome.json(), "/people/0/name"),
        json!({"pat@example.edu": "Pat Sample"})
    );
}

#[test]
fn windows_line_ends_get_no_note() {
    let lab = lab();
    let graded = lab.write("ada/p.c", RIGHT.replace('\n', "\r\n")).grade();
    assert_eq!(
        [&graded["score"], &graded["notes"]],
        [&json!(10), &json!(null)]
    );
}

#[track_caller]
fn shows_only_the_costly_guess(lab: &Lab, out: &str) {
    for report in ["grades.csv", "staff/index.html"] {
        let text = lab.read(&format!("{out}/{report}"));
        has(
            &text,
            &["a guess may have cost points: took p (1).c as p.c"],
        );
        assert_eq!(text.matches("a guess").count(), 1, "{text}");
    }
}

#[test]
fn a_guess_shows_beside_a_mark_that_is_not_full_even_after_a_regrade_or_a_merge() {
    let lab = lab();
    lab.write("class/ada/p (1).c", WRONG)
        .write("class/bob/p (2).c", RIGHT)
        .write("class/cy/p.c", format!("\u{feff}{WRONG}"));

    lab.run("grade spec --class class --out out").exits(0);
    shows_only_the_costly_guess(&lab, "out");
    let page = lab.read("out/staff/hand-ins/ada.html");
    assert_eq!(page.matches("took p (1).c").count(), 1);

    lab.run("grade spec class/bob --out out").exits(0);
    shows_only_the_costly_guess(&lab, "out");

    for index in [1, 2] {
        let shard = format!("--shard {index}/2 --out shard{index}");
        lab.run(&format!("grade spec --class class {shard}"))
            .exits(0);
    }
    lab.run("merge shard1 shard2 --out merged").exits(0);
    shows_only_the_costly_guess(&lab, "merged");
}

#[test]
fn a_cache_in_the_classs_folder_is_no_hand_in() {
    for cache in ["class", "class/cache", "class/tmp/cache", "class/ada"] {
        let lab = lab();
        lab.write("class/ada/p.c", RIGHT);
        for _ in 0..2 {
            let command = format!("grade spec --class class --format json --cache-dir {cache}");
            let results = lab.run(&command).exits(0).json();
            assert_eq!(by_id(&results, "/score"), json!({"ada": 10}), "{cache}");
        }
    }
}

#[test_with::executable(git)]
#[test]
fn a_template_repository_commits_no_program() {
    let lab = lab();
    lab.edit("spec/spec.toml", "files", "provided = \"given\"\nfiles")
        .write("spec/given/driver1.c", "")
        .run("pack spec --for ci --binary-url https://example.invalid/fairmark --out home")
        .exits(0);
    assert!(!lab.path("home/fairmark").exists());
    for workflow in [".github/workflows/fairmark.yml", ".gitlab-ci.yml"] {
        let text = lab.read(&format!("home/{workflow}"));
        has(&text, &["curl ", "https://example.invalid/fairmark"]);
    }

    for name in ["fairmark", "driver1", "p/part.c", "__pycache__/a.pyc"] {
        lab.write(&format!("home/{name}"), "");
    }
    let script = "cd home && git init -q && git ls-files -o -i --exclude-standard";
    let ignored = Outcome::of(lab.program("sh").args(["-c", script])).exits(0);
    assert_eq!(ignored.stdout, "__pycache__/a.pyc\ndriver1\nfairmark\n");
}

#[test]
fn no_workflow_uses_an_action_that_needs_node_20() {
    let oldest = [
        ("checkout", 5),
        ("upload-artifact", 6),
        ("download-artifact", 7),
    ];
    let lab = Lab::new();
    lab.copy("docs/examples", "all")
        .copy("templates/pack", "all");

    for (file, bytes) in files_under(&lab.path("all")) {
        let text = String::from_utf8(bytes).unwrap();
        for used in text.split("uses: actions/").skip(1) {
            let (action, version) = used.lines().next().unwrap().split_once("@v").unwrap();
            let (_, least) = oldest.iter().find(|(name, _)| *name == action).unwrap();
            assert!(
                version.parse::<u32>().unwrap() >= *least,
                "{file}: {action}"
            );
        }
    }
}
