//! Each mark reaches its own student: rosters, groups, and the sheets of each LMS.

use crate::class::{RIGHT, WRONG, by_id, lab, saved};
use crate::harness::*;
use serde_json::{Value, json};

/// Grades right hand-ins in these folders of `class`, into `out`.
pub fn graded(folders: &[&str], flags: &str) -> Lab {
    let lab = lab();
    for folder in folders {
        lab.write(&format!("class/{folder}/p.c"), RIGHT);
    }
    grade_class(&lab, flags).exits(0);
    lab
}

pub fn grade_class(lab: &Lab, flags: &str) -> Outcome {
    lab.run(format!("grade spec --class class --out out {flags}").trim_end())
}

fn export(lab: &Lab, lms: &str, sheet: &str, flags: &str) -> Outcome {
    let args = format!("export out --to {lms} --sheet sheet.csv --out up.csv {flags}");
    lab.write("sheet.csv", sheet).run(args.trim_end())
}

fn coursys_records(lab: &Lab) -> Value {
    serde_json::from_str::<Value>(&lab.read("up.json")).unwrap()["marks"].take()
}

fn scores_with_roster(lab: &Lab, roster: &str) -> Value {
    lab.write("roster.csv", roster);
    let outcome = lab.run("grade spec --class class --roster roster.csv --format json");
    by_id(&outcome.exits(0).json(), "/score")
}

#[test]
fn a_group_never_gets_the_mark_of_one_whose_name_is_like_its_own() {
    let sheet = "Identifier,Full name,Status,Group,Grade,Maximum grade\n\
        Participant 1,Ada,a,Team 1-11,,10.00\nParticipant 2,Bob,b,Team 11-1,,10.00\n\
        Participant 3,Cy,c,R&D,,10.00\nParticipant 4,Di,d,RD,,10.00\n\
        Participant 5,Ed,e,A/1,,10.00\nParticipant 6,Flo,f,A:1,,10.00\n";
    let folders =
        ["Team 1-11_2", "Ramp;D_8", "A1_9"].map(|it| format!("{it}_assignsubmission_file"));
    let lab = graded(&folders.each_ref().map(String::as_str), "");

    export(&lab, "moodle", sheet, "")
        .exits(0)
        .says(&["A1_9 could be any of 2"]);
    let expected = sheet.replace("1-11,,", "1-11,10,");
    assert_eq!(lab.read("up.csv"), expected.replace("R&D,,", "R&D,10,"));

    lab.write("policy.toml", adjustment_for("Team 11-1"));
    grade_class(&lab, "--policy policy.toml").says(&["Team 11-1, which matches 0 hand-ins"]);
}

fn adjustment_for(student: &str) -> String {
    format!("format = 1\n[[adjustment]]\nstudent = {student:?}\npoints = 1\nreason = 'Helped.'\n")
}

#[test]
fn a_worksheet_is_read_in_any_language_with_its_groups_and_locked_rows() {
    let spanish = "Identificador,Nombre completo,Dirección de correo,Departamento,Estado,Grupo,\
        Calificación,Calificación máxima,La calificación puede ser cambiada,Última modificación\n\
        Participante3301,Ana Ruiz,ana@example.edu,Arte,Enviado,Física,MARK,\"10,00\",Sí,-\n\
        Participante3302,Luis Gil,luis@example.edu,Arte,Enviado,Física,\"4,00\",\"10,00\",No,-\n\
        Participante3303,Eva Paz,eva@example.edu,Física,Sin entrega,Rojo,,\"10,00\",Sí,-\n";
    let french = "Identifiant,Statut,Groupe,Note,Note maximale,Statut du flux d'évaluation,\
        La note peut être modifiée,Dernière modification (note)\n\
        Participant3301,Remis,Física,MARK,\"10,00\",Non évalué,Oui,-\n\
        Participant3302,Remis,Física,,\"10,00\",Publié,Non,-\n\
        Participant3303,Remis,Rouge,,\"10,00\",Non évalué,Oui,-\n";

    let lab = graded(&["Física_3303_assignsubmission_file"], "");
    for sheet in [spanish, french] {
        export(&lab, "moodle", &sheet.replace("MARK", ""), "")
            .exits(0)
            .says(&["Wrote 1 mark", "the grade is locked"]);
        assert_eq!(lab.read("up.csv"), sheet.replace("MARK", "10"));
    }

    let lab = graded(&["ana", "Luis Gil"], "");
    let scores = scores_with_roster(&lab, &spanish.replace("MARK", ""));
    assert_eq!(
        scores,
        json!({"ana": 10, "Luis Gil": 10, "eva@example.edu": 0})
    );
}

#[test]
fn marks_out_of_another_maximum_are_warned_of_and_can_be_scaled() {
    let moodle = "Identifier,Full name,Email address,Grade,Maximum grade\n\
        Participant 1,Ada,ada@example.edu,MARK,100.00\n";
    let canvas = "Student,ID,SIS Login ID,Section,t (9)\nPoints Possible,,,,\"1,000.00\"\n\
        Ada,1,ada,A,MARK\n";
    let lab = graded(&["ada"], "");

    for (lms, sheet, most) in [("moodle", moodle, "100"), ("canvas", canvas, "1000")] {
        let blank = sheet.replace("MARK", "");
        let warning = format!("column is out of {most} and the marks are out of 10");
        export(&lab, lms, &blank, "").says(&[&warning, "--scale"]);
        assert_eq!(lab.read("up.csv"), sheet.replace("MARK", "10"));

        let scaled = export(&lab, lms, &blank, "--scale").exits(0);
        assert_eq!(scaled.stderr, "");
        assert_eq!(lab.read("up.csv"), sheet.replace("MARK", most));
    }

    let coursys = "export out --to coursys --column auto --out up.json";
    lab.run(coursys).exits(0).says(&["out of 10", "--scale"]);
    lab.run(&format!("{coursys} --scale"))
        .exits(2)
        .says(&["--scale MAX"]);
    lab.run(&format!("{coursys} --scale 2.5")).exits(0);
    assert_eq!(coursys_records(&lab)[0]["auto"]["mark"], 2.5);
}

#[test]
fn a_coursys_group_gets_one_record_whatever_the_roster_calls_it() {
    for red in ["g-red", "Red"] {
        let lab = lab();
        let roster = format!("userid,group\nada,{red}\nbob,{red}\ncy,g-blue\n");
        lab.write("class/g-red/p.c", RIGHT)
            .write("roster.csv", roster)
            .write("policy.toml", adjustment_for("cy"));
        grade_class(&lab, "--roster roster.csv --policy policy.toml").exits(0);
        let scores = by_id(&saved(&lab, "out"), "/score");
        assert_eq!(scores, json!({"g-red": 10, "cy": 0}));

        lab.run("export out --to coursys --column auto --out up.json")
            .exits(0)
            .says(&["cy is left as it is"]);
        let entry = json!({"mark": 10, "comment": "Tests: 10/10", "display_raw": true});
        let record = json!({"group": "g-red", "auto": entry});
        assert_eq!(coursys_records(&lab), json!([record]));
    }
}

#[test]
fn a_student_whom_the_roster_moves_out_of_a_group_loses_its_mark() {
    let lab = lab();
    lab.write("class/red/p.c", RIGHT)
        .write("roster.csv", "login,team\nada,red\nbob,red\n");
    grade_class(&lab, "--roster roster.csv").exits(0);

    lab.edit("roster.csv", "bob,red", "bob,blue");
    grade_class(&lab, "").exits(0);
    let scores = by_id(&saved(&lab, "out"), "/score");
    assert_eq!(scores, json!({"red": 10, "bob": 0}));
}

#[test]
fn canvas_gets_marks_only_in_an_assignments_open_cells() {
    let lab = graded(&["ada", "bob"], "");
    let sheet = "Student,ID,SIS Login ID,Section,Notes\nPoints Possible,,,,\n\
        Ada,1,ada,A,\nBob,2,bob,A,\n";
    for flags in ["", "--column Notes"] {
        export(&lab, "canvas", sheet, flags)
            .exits(2)
            .says(&["no assignment's column"]);
    }
    for other in [
        sheet.replace("Notes", "Notes (2031)"),
        sheet.replace("Notes", "Seat"),
        sheet.replace("Points Possible,,,,\n", ""),
    ] {
        export(&lab, "canvas", &other, "").exits(2);
    }

    let sheet = "Student,ID,SIS Login ID,Section,t,Lab 11 (9)\nPoints Possible,,,,,10\n\
        Ada,1,ada,A,,\nBob,2,bob,A,,N/A\n";
    export(&lab, "canvas", sheet, "--column Lab-1.1").exits(2);
    export(&lab, "canvas", sheet, "")
        .exits(0)
        .says(&["go in \"Lab 11 (9)\"", "bob is left as it is"]);
    assert_eq!(lab.read("up.csv"), sheet.replace("ada,A,,", "ada,A,,10"));
}

#[test]
fn a_student_who_is_listed_twice_is_one_student() {
    let lab = lab();
    let policy = "format = 1\ntime_zone = 'UTC'\ndeadline = 2031-03-04\nlate.percent = 10\n\
        extension.bob = 2031-03-06\nreceived.bob = 2031-03-05\n";
    let roster = "login,name,section\nbob,Bob Ray,A\nbob,Bob Ray,A\nBob,\"Ray, Bob\",B\n";
    lab.write("class/bob/p.c", RIGHT)
        .write("policy.toml", policy)
        .write("roster.csv", roster);

    grade_class(&lab, "--roster roster.csv --policy policy.toml").exits(0);
    let results = saved(&lab, "out");
    assert_eq!(by_id(&results, "/standing/final_score"), json!({"bob": 10}));
    assert_eq!(results["warnings"], Value::Null);

    let sheet = "Student,ID,SIS Login ID,Section,t (9)\nBob Ray,2,bob,A,\nBob Ray,2,bob,A,\n";
    export(&lab, "canvas", sheet, "").exits(0);
    assert_eq!(lab.read("up.csv"), sheet.replace("A,", "A,10"));
}

#[test]
fn ids_are_found_under_each_campuss_heading_and_behind_a_hash() {
    let lab = graded(&["ada"], "");
    for (roster, absent) in [
        ("NetID,Name\nada,Ada Byron\nbob,Bob Ray\n", "bob"),
        ("Section ID,UTORid\n7,ada\n7,bob\n", "bob"),
        (
            "identifier,github_username,github_id,name\ns1,ada,51,\ns2,,,\n",
            "s2",
        ),
        ("OrgDefinedId,Username\n#1,#ada\n#2,#bob\n", "#bob"),
        ("id\n# the autumn term\n#ada\n#cy\nbob\n", "bob"),
    ] {
        let scores = scores_with_roster(&lab, roster);
        assert_eq!(scores, json!({"ada": 10, absent: 0}), "{roster}");
    }
}

#[test]
fn a_repository_is_its_owners_although_it_starts_with_the_assignments_name() {
    let lab = graded(&["lab-1-ada", "lab-1-mary-jo"], "");
    lab.write("class/lab-1-zed-jo/p.c", WRONG);
    let roster = "identifier,github_username,github_id,name\n\
        s1,ada,51,\ns2,mary-jo,52,\ns3,jo,53,\n";
    let expected = json!({"lab-1-ada": 10, "lab-1-mary-jo": 10, "lab-1-zed-jo": 0, "s3": 0});
    assert_eq!(scores_with_roster(&lab, roster), expected);
}

const GRADEBOOK: &str = "Student,ID,Section,t (9)\n";

/// What the export writes for a right upload of this name, beside Lee's. A row is a name and an id.
fn marked_ids(upload: &str, rows: &[&str]) -> Vec<String> {
    let lab = lab();
    lab.write(&format!("class/{upload}"), RIGHT)
        .write("class/lee_54102_100002_p.c", WRONG);
    grade_class(&lab, "").exits(0);

    let rows: String = rows.iter().map(|row| format!("{row},A,\n")).collect();
    export(
        &lab,
        "canvas",
        &format!("{GRADEBOOK}Lee,54102,A,\n{rows}"),
        "",
    )
    .exits(0);
    let sheet = lab.read("up.csv");
    let marked = sheet.lines().filter(|row| row.ends_with(",10"));
    marked
        .map(|row| row.split(',').nth(1).unwrap().to_owned())
        .collect()
}

#[test]
fn a_canvas_name_with_two_readings_never_marks_a_row_on_a_guess() {
    let wu = "wu_4103_99999_123456_p.c";
    assert_eq!(marked_ids(wu, &["Wu,4103", "Zed,99999"]), ["4103"]);
    assert!(marked_ids(wu, &["Zed,99999"]).is_empty());

    let rows = ["Ada,4101", "Zed,101"];
    assert_eq!(marked_ids("team_101_4101_881_p.c", &rows), ["4101"]);
    assert_eq!(marked_ids("owls_101_4101_881_p.c", &rows[..1]), ["4101"]);
    assert!(marked_ids("owls_101_4101_881_p.c", &rows).is_empty());
}

#[test]
fn the_roster_settles_which_number_is_a_canvas_users() {
    let lab = lab();
    lab.write("class/samplepat_41_881_301234567_p.c", RIGHT);
    let roster = format!("{GRADEBOOK}Pat Sample,41,A,\nZed,881,A,\n");
    let expected = json!({"samplepat_41": 10, "canvas:881": 0});
    assert_eq!(scores_with_roster(&lab, &roster), expected);
}

#[test]
fn a_row_that_is_struck_out_is_in_no_group() {
    let lab = graded(&["red", "blue"], "");
    let roster = "id,name,group\nann,Ann,red\n#cy,Cy,red\ncy,Cy,blue\n#di,Di,red\n";
    lab.write("roster.csv", roster);
    grade_class(&lab, "--roster roster.csv").exits(0);
    let expected = json!({
        "red": [{"name": "Ann", "ids": ["ann"]}],
        "blue": [{"name": "Cy", "ids": ["cy"]}],
    });
    assert_eq!(by_id(&saved(&lab, "out"), "/people"), expected);
}

#[test]
fn an_id_is_theirs_who_have_it_in_the_surest_column() {
    for headings in ["login,name,github", "id,name,BuddyID", "NetID,name,BuddyID"] {
        let lab = graded(&["ann", "bob"], "");
        lab.write(
            "roster.csv",
            format!("{headings}\nann,Ann A,bob\nbob,Bob B,ann\n"),
        );
        grade_class(&lab, "--roster roster.csv").exits(0);
        let names = by_id(&saved(&lab, "out"), "/people/0/name");
        assert_eq!(names, json!({"ann": "Ann A", "bob": "Bob B"}), "{headings}");
    }
}

#[test]
fn a_repository_goes_by_its_account_even_beside_a_stray_folder() {
    let lab = graded(&["lab1-ann", "lab1-cy", "starter"], "");
    let roster = "identifier,github_username,name\ns1,ann,A\nann,x,B\ns3,cy,C\n";
    let expected = json!({"lab1-ann": 10, "lab1-cy": 10, "starter": 10, "ann": 0});
    assert_eq!(scores_with_roster(&lab, roster), expected);
}

#[test]
fn a_blank_column_that_is_not_named_like_coursework_gets_marks_only_by_name() {
    let lab = graded(&["ada"], "");
    let sheet = "Student,ID,SIS Login ID,Section,Accommodations\nAda,41,ada,A,\n";
    export(&lab, "canvas", sheet, "")
        .exits(2)
        .says(&["--column"]);
    export(&lab, "canvas", sheet, "--column Accommodations").exits(0);
    for title in ["Lab", "A2"] {
        export(&lab, "canvas", &sheet.replace("Accommodations", title), "").exits(0);
    }
}

#[test]
fn a_policy_knows_the_id_number_of_a_french_worksheet() {
    let lab = graded(&["Ana Pé_1_assignsubmission_file"], "");
    let roster = "Identifiant;Nom complet;Numéro d'identification;Statut;Note;Note maximale;x\n\
        Participant1;Ana Pé;3001;Remis;;20,00;Oui\n";
    let policy = "format = 1\n[[adjustment]]\nstudent = '3001'\npoints = -1\nreason = 'x'\n";
    lab.write("roster.csv", roster).write("policy.toml", policy);
    grade_class(&lab, "--roster roster.csv --policy policy.toml").exits(0);
    let finals = by_id(&saved(&lab, "out"), "/standing/final_score");
    assert_eq!(finals, json!({"Ana Pé_1": 9}));
}
