//! A whole class: downloads, regrades, policy, exports, pages and shards.

use crate::harness::*;
use serde_json::{Value, json};
use std::io::Write;

pub const RIGHT: &str = "#include <stdio.h>\nint main(void) { puts(\"ok\"); }\n";
pub const WRONG: &str = "#include <stdio.h>\nint main(void) { puts(\"<script>=ok\"); }\n";

pub fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn lab() -> Lab {
    let lab = Lab::new();
    lab.write(
        "spec/spec.toml",
        format!(
            "{C_SPEC}{}",
            output_test("a", "stdout = \"ok\\n\"").replace("points = 1", "points = 10")
        ),
    );
    lab
}

pub fn by_id(results: &Value, field: &str) -> Value {
    results["submissions"]
        .as_array()
        .unwrap()
        .iter()
        .map(|own| {
            (
                own["id"].as_str().unwrap(),
                own.pointer(field).cloned().unwrap_or_default(),
            )
        })
        .collect()
}

pub fn saved(lab: &Lab, folder: &str) -> Value {
    serde_json::from_str(&lab.read(&format!("{folder}/results.json"))).unwrap()
}

const CANVAS: &str = "Student,ID,SIS User ID,SIS Login ID,Section,Essay (8),t (9001),Current \
    Score\n    Points Possible,,,,,5,10,(read only)\n\
    \"Sample, Pat\",4101,7001,psample,A1,=1+1,,3\n\"Démo, Lee\",4102,7002,ldemo,A1,4,7,3\n\
    \"Other, Kim\",4103,7003,kother,A1,4,6.5,3\n";
pub const MOODLE: &str = "\u{feff}Identifier,Full name,Email address,Status,Grade,Maximum \
    Grade,Grade \
    can be changed,Last modified (grade),Feedback comments\r\n\
    Participant 3301,Pat Sample,psample@example.edu,Submitted,,10.00,Yes,-,Well done\r\n\
    Participant 3302,Lee Démo,ldemo@example.edu,Submitted,7.00,10.00,Yes,-,\r\n\
    Participant 3303,Kim Other,kother@example.edu,Submitted,6.50,10.00,Yes,-,\r\n";
const ROSTER: &str = "login;name;email\npsample;Pat Sample;psample@example.edu\n\
    ldemo;Lee Démo;ldemo@example.edu\nkother;Kim Other;kother@example.edu\n";

#[test]
fn each_kind_of_download_goes_through_to_each_export() {
    let (right, wrong, corrupt) = (
        RIGHT.as_bytes(),
        WRONG.as_bytes(),
        &b"PK\x03\x04 cut short"[..],
    );
    let inner = zip(&[("lab/p.c", right), ("__MACOSX/lab/._p.c", b"\0")]);
    let yaml = |n: u32, name: &str, login: &str| {
        format!(
            "submission_{n}:\n  :submitters:\n  - :name: {name}\n    :sid: {}\n    :email: \
             {login}@example.edu\n  :created_at: 2031-03-04 09:15:00.000000000 -08:00\n",
            7000 + n
        )
    };
    let yaml = [
        yaml(1, "Pat Sample", "psample"),
        "...\n".into(),
        yaml(2, "Lee Démo", "ldemo"),
        yaml(3, "Kim Other", "kother"),
    ]
    .concat();
    let downloads: [(_, Vec<(_, &[u8])>); 4] = [
        (
            "Canvas",
            vec![
                ("samplepat_4101_88001_p-1.c", right),
                ("démolee_LATE_4102_88007_P.C", wrong),
                ("otherkim_4103_88009_p.zip", corrupt),
            ],
        ),
        (
            "Moodle",
            vec![
                ("Pat Sample_3301_assignsubmission_file_/a.zip", &inner),
                ("Lee Démo_3302_assignsubmission_file_p.c", wrong),
                ("Kim Other_3303_assignsubmission_file/p.zip", corrupt),
            ],
        ),
        (
            "CourSys",
            vec![
                (
                    "summary.csv",
                    b"Userid,Last Submission\npsample,2031/03/04 09:15:00\n",
                ),
                ("psample/2031-03-01-09-00-00/p.c", wrong),
                ("psample/2031-03-04-09-15-00/p.c", right),
                ("ldemo/p.c", wrong),
                ("kother/p.zip", corrupt),
            ],
        ),
        (
            "Gradescope",
            vec![
                ("export/submission_metadata.yml", yaml.as_bytes()),
                ("export/submission_1/p.c", right),
                ("export/submission_2/p.c", wrong),
                ("export/submission_3/p.zip", corrupt),
            ],
        ),
    ];
    for (kind, files) in downloads {
        let lab = lab();
        lab.write("download.zip", zip(&files))
            .write("canvas.csv", CANVAS)
            .write("moodle.csv", MOODLE)
            .write("roster.csv", ROSTER);
        files
            .iter()
            .for_each(|(name, bytes)| _ = lab.write(&format!("download/{name}"), bytes));
        let roster = if kind == "Canvas" {
            "canvas.csv"
        } else {
            "roster.csv"
        };
        let grade = |class: &str| {
            lab.run(&format!(
                "grade spec --class {class} --roster {roster} --out out --format json"
            ))
            .exits(3)
            .says(&[&format!("read as a {kind} download")])
            .json()
        };
        assert_eq!(
            by_id(&grade("download.zip"), "/score"),
            by_id(&grade("download"), "/score")
        );
        lab.run("export out --to canvas --sheet canvas.csv --out a.csv")
            .exits(3)
            .says(&["Wrote 2 marks", "withheld"]);
        assert_eq!(
            lab.read("a.csv"),
            CANVAS
                .replace("=1+1,,", "=1+1,10,")
                .replace(",4,7,", ",4,0,"),
            "{kind}"
        );
        lab.run("export out --to moodle --sheet moodle.csv --out b.csv")
            .exits(3);
        assert_eq!(
            lab.read("b.csv"),
            MOODLE
                .replace("Submitted,,", "Submitted,10,")
                .replace("7.00", "0"),
            "{kind}"
        );
        lab.run("export out --to coursys --column auto --out c.json")
            .exits(3);
        let marks: Value = serde_json::from_str(&lab.read("c.json")).unwrap();
        let marks: Value = marks["marks"]
            .as_array()
            .unwrap()
            .iter()
            .map(|mark| {
                (
                    mark["userid"].as_str().unwrap(),
                    mark["auto"]["mark"].clone(),
                )
            })
            .collect();
        assert_eq!(marks, json!({"psample": 10, "ldemo": 0}), "{kind}");
    }
}

#[test]
fn odd_hand_ins_are_found_or_withheld_by_name() {
    let lab = lab();
    let right = RIGHT.as_bytes();
    lab.write("class/lone.c", RIGHT)
        .write(
            "class/windows/p.c",
            format!("\u{feff}{}", RIGHT.replace('\n', "\r\n")),
        )
        .write("class/README.md", "");
    lab.write("class/backup/p.c", RIGHT)
        .write("class/backup/old/p.c", WRONG)
        .write("class/two/a/p.c", RIGHT)
        .write("class/two/b/p.c", WRONG);
    lab.write("class/escapes.zip", zip(&[("p.c", right), ("../x", b"")]))
        .write("class/huge.zip", zip(&[("p.c", &vec![b' '; 65 << 20])]));
    lab.write(
        "class/nested.zip",
        (0..4).fold(right.to_vec(), |inner, level| {
            zip(&[(if level == 0 { "p.c" } else { "in.zip" }, &inner)])
        }),
    );
    lab.write("class/twice/p.c", RIGHT)
        .write("class/twice.zip", zip(&[("p.c", WRONG.as_bytes())]))
        .write("class/link/notes", "")
        .write("class/empty/notes", "");
    std::os::unix::fs::symlink(lab.path("class/lone.c"), lab.path("class/link/p.c")).unwrap();
    Outcome::of(
        lab.program("tar")
            .args(["czf", "class/tarred.tar.gz", "class/windows"]),
    )
    .exits(0);
    let outcome = lab
        .run("grade spec --class class --format json")
        .exits(3)
        .says(&[
            "passed over README.md",
            "took lone.c as p.c",
            "byte-order mark and CRLF",
        ]);
    let scores = json!({"lone": 10, "windows": 10, "backup": 10, "tarred": 10, "empty": 0,
        "two": null, "twice": null, "escapes": null, "huge": null, "nested": null, "link": null});
    assert_eq!(by_id(&outcome.json(), "/score"), scores);
    let reasons = by_id(&outcome.json(), "/withheld");
    for (id, why) in [
        ("two", "in a/ and"),
        ("escapes", "../x leads out"),
        ("huge", "64 MiB"),
        ("nested", "3 deep"),
        ("link", "is a link"),
    ] {
        has(reasons[id].as_str().unwrap(), &[why]);
    }
}

#[test]
fn a_folder_with_nothing_to_grade_is_still_listed() {
    let lab = lab();
    let files: [(_, &[u8]); 5] = [
        ("all/", b""),
        ("all/ada/p.c", RIGHT.as_bytes()),
        ("all/bob/", b""),
        ("all/cy/.DS_Store", b""),
        ("__MACOSX/all/._x", b""),
    ];
    let results = lab
        .write("class.zip", zip(&files))
        .run("grade spec --class class.zip --format json")
        .exits(0)
        .json();
    assert_eq!(
        by_id(&results, "/score"),
        json!({"ada": 10, "bob": 0, "cy": 0})
    );
    lab.write("class/di/CACHEDIR.TAG", "")
        .write("class/di/p.c", RIGHT);
    lab.write("class/di/target/CACHEDIR.TAG", "")
        .write("class/di/target/p.c", WRONG);
    let results = lab
        .run("grade spec --class class --format json")
        .exits(0)
        .json();
    assert_eq!(
        [by_id(&results, "/score"), by_id(&results, "/notes")],
        [json!({"di": 10}), json!({"di": null})]
    );
}

#[test]
fn coursys_attempts_add_up_and_a_file_that_it_lost_is_no_zero() {
    let lab = lab();
    lab.write(
        "class/summary.csv",
        "Userid,Last Submission\nada,2031/03/04 20:00:00\n",
    );
    lab.write("class/ada/2031-03-01-09-00-00/p.c", WRONG)
        .write("class/ada/2031-03-02-09-00-00/p.c", RIGHT);
    lab.write("class/ada/2031-03-04-20-00-00/report.pdf", "")
        .write("class/bob/MISSING_FILE.txt", "");
    lab.write(
        "class/cy/2031-03-01-09-00-00/old.zip",
        zip(&[("p.c", WRONG.as_bytes())]),
    );
    lab.write(
        "class/cy/2031-03-02-09-00-00/new.zip",
        zip(&[("p.c", RIGHT.as_bytes())]),
    );
    lab.edit(
        "spec/spec.toml",
        "files = [\"p.c\"]",
        "files = [\"p.c\"]\noptional = [\"q.h\"]",
    );
    lab.write(
        "class/di/2031-03-01-09-00-00/old.zip",
        zip(&[("p.c", WRONG.as_bytes()), ("q.h", RIGHT.as_bytes())]),
    );
    lab.write("class/di/2031-03-02-09-00-00/p.c", "#include \"q.h\"");
    // The time has no zone, so it must not be taken for UTC, where it would be late.
    lab.write(
        "policy.toml",
        "format = 1\ndeadline = 2031-03-04T19:00:00Z\nlate.percent = 10\n",
    );
    let outcome = lab
        .run("grade spec --class class --policy policy.toml --format json")
        .exits(3);
    assert_eq!(
        by_id(&outcome.json(), "/standing/final_score"),
        json!({"ada": 10, "bob": null, "cy": 10, "di": 10})
    );
    assert_eq!(
        by_id(&outcome.json(), "/received/at")["cy"],
        "2031-03-02T09:00:00"
    );
    outcome.says(&[
        "took p.c from the attempt of 2031-03-02",
        "CourSys has lost a file",
        "Add `time_zone`",
    ]);
}

#[test]
fn the_policy_stands_beside_the_raw_score_and_survives_a_regrade() {
    let lab = lab();
    let times = [
        ("ontime", "04 23:59:30"),
        ("late", "06 00:00:01"),
        ("extended", "06 00:00:01"),
        ("verylate", "20 12:00:00"),
    ];
    times
        .iter()
        .for_each(|(id, _)| _ = lab.write(&format!("class/{id}/p.c"), RIGHT));
    lab.write(
        "class/summary.csv",
        format!(
            "Userid,Last Submission\n{}",
            times
                .map(|(id, at)| format!("{id},2031/03/{at}\n"))
                .concat()
        ),
    );
    lab.write(
        "roster.csv",
        "Userid,Name\nontime,=Ann\nlate,Bo\nextended,Cy\nverylate,Di\nabsent,Ed\n",
    );
    let policy = "format = 1\ndeadline = \"2031-03-04 23:59\"\ntime_zone = \"America/Vancouver\"\n\
        late = { percent = 10, per = \"1d\", max_percent = 50 }\n\
        extension.extended = 2031-03-06T08:30:00Z\n[[adjustment]]\nstudent = \"Bo\"\n\
        points = 0.5\nreason = \"found a typo\"\n";
    lab.write("policy.toml", policy)
        .run("grade spec --class class --roster roster.csv --policy policy.toml --out out")
        .exits(0)
        .says(&["no hand-in", "20% off"]);
    lab.run("grade spec class/late --out out")
        .exits(0)
        .says(&["no mark has changed"]);
    assert_eq!(
        by_id(&saved(&lab, "out"), "/standing/final_score"),
        json!({"ontime": 10, "late": 8.5, "extended": 10, "verylate": 5, "absent": 0})
    );
    has(
        &lab.read("out/grades.csv"),
        &[
            "late,Bo,8.5,10,10,20,0.5,10,",
            "ontime,'=Ann,10,10",
            "absent,Ed,0,0,10,0,0,,no hand-in",
        ],
    );
    let export = "export out --to coursys --column auto --out c.json";
    lab.run(export).says(&["Wrote 4 marks", "use --zeros"]);
    lab.run(&format!("{export} --zeros"))
        .says(&["Wrote 5 marks"]);
    let marks: Value = serde_json::from_str(&lab.read("c.json")).unwrap();
    let mut records = marks["marks"].as_array().unwrap().iter();
    let absent = records.find(|it| it["userid"] == "absent").unwrap();
    assert_eq!(absent["auto"]["mark"], 0);

    lab.edit("policy.toml", "time_zone = \"America/Vancouver\"", "")
        .run("grade spec --class class --out out")
        .exits(2)
        .says(&["policy.toml:2", "time_zone"]);
}

#[test]
fn moodle_gets_no_mark_above_its_maximum_and_no_groups_number_is_taken_for_a_students() {
    let lab = lab();
    let sheet = "Kennung;Vollständiger Name;Gruppe;Status;Bewertung;Bestwertung;Geändert\n\
        Teilnehmer/in12;Kim Other;Red;-;;7,50;Team Blue\n\
        Teilnehmer/in13;Pat Sample;Team Blue;-;;7,50;-\n";
    lab.write("class/Team Blue_12_assignsubmission_file/p.c", RIGHT)
        .write("sheet.csv", encoding_rs::WINDOWS_1252.encode(sheet).0);
    lab.run("grade spec --class class --out out").exits(0);
    let export = |flags: &str| {
        lab.run(&format!(
            "export out --to moodle --sheet sheet.csv --out up.csv{flags}"
        ))
    };
    export(" --column Note").exits(2).says(&["--column"]);
    export("")
        .exits(2)
        .says(&["Team Blue_12 (10/7.5)", "--cap"]);
    export(" --column Bewertung --cap").exits(0);
    assert_eq!(lab.read("up.csv"), sheet.replace("Blue;-;;", "Blue;-;7,5;"));
    for (folder, code) in [("Green_12", 2), ("Teilnehmerin_12", 0), ("Kim Other_12", 0)] {
        lab.write(&format!("{code}/{folder}_assignsubmission_file/p.c"), RIGHT);
        lab.run(&format!("grade spec --class {code} --out out{code}"))
            .exits(0);
        lab.run(&format!(
            "export out{code} --to moodle --sheet sheet.csv --out up.csv --column Bewertung --cap"
        ))
        .exits(code);
        assert_eq!(
            lab.read("up.csv") == sheet.replace("Red;-;;", "Red;-;7,5;"),
            code == 0,
            "{folder}"
        );
        for name in [format!("{code}"), format!("out{code}")] {
            std::fs::remove_dir_all(lab.path(&name)).unwrap();
        }
    }
}
