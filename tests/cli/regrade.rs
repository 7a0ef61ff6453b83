//! What an `--out` folder keeps through regrades, kills and merges.

use crate::class::{by_id, lab, saved};
use crate::harness::*;
use serde_json::json;

#[test]
fn a_regrade_reruns_only_what_changed_and_loses_nothing() {
    // What this prints differs on every run, so a report that repeats was not run again.
    let lab = Lab::c(
        &[
            output_test("a", "stdout = \"a\""),
            output_test("b", "stdout = \"b\""),
        ]
        .concat(),
        "long n; getentropy(&n, sizeof n); printf(\"%lx!\", n);",
    );
    let said = || {
        let ada = lab.grade();
        [0, 1].map(|test| feedback(&ada, test).to_owned())
    };
    let first = said();
    lab.edit("spec/spec.toml", "points = 1", "points = 2");
    assert_eq!(said(), first);
    lab.edit(
        "spec/spec.toml",
        "stdout = \"b\"",
        "stdout = \"b\"\nstdin = \"\"",
    );
    let second = said();
    assert_eq!(
        [second[0] == first[0], second[1] == first[1]],
        [true, false]
    );
    for (name, mut bytes) in files_under(&lab.path(".cache"))
        .into_iter()
        .filter(|(_, bytes)| bytes.len() > 40)
    {
        *bytes.last_mut().unwrap() ^= 1;
        lab.write(&format!(".cache/{name}"), bytes);
    }
    assert!(said()[0] != first[0] && statuses(&lab.grade()) == ["wrong", "wrong"]);

    lab.write("bob/p.c", c_main("printf(\"b\");"))
        .write("cy/p.c", c_main("printf(\"z\");"))
        .run("grade spec ada bob --out out")
        .exits(0);
    lab.edit("spec/spec.toml", "stdout = \"a\"", "stdout = \"b\"")
        .run("grade spec bob --test a --out out")
        .exits(0)
        .says(&["bob: 2 → 4 (a)"]);
    lab.run("grade spec cy --out out --cache-size 1KiB")
        .exits(0)
        .says(&["cy: new, 0"]);
    assert_eq!(
        by_id(&saved(&lab, "out"), "/score"),
        json!({"ada": 0, "bob": 4, "cy": 0})
    );
    assert!(
        files_under(&lab.path(".cache"))
            .iter()
            .map(|(_, bytes)| bytes.len())
            .sum::<usize>()
            < 1024
    );
    lab.edit("spec/spec.toml", "name = \"t\"", "name = \"u\"")
        .run("grade spec cy --out out")
        .exits(2)
        .says(&["another assignment"]);
}

fn class_of(count: usize, pause: &str) -> Lab {
    let lab = lab();
    (0..count).for_each(|i| {
        _ = lab.write(
            &format!("class/s{i}/p.c"),
            c_main(&format!("{pause} puts({i} % 3 ? \"ok\" : \"no\");")),
        )
    });
    lab
}

#[test]
fn a_killed_run_carries_on_to_the_same_marks() {
    let lab = class_of(8, "usleep(150000);");
    let mut run = lab
        .command("grade spec --class class --out out --jobs 1")
        .spawn()
        .unwrap();
    eventually("some are graded", || {
        std::fs::read_dir(lab.path(".cache/fairmark-cache/entries"))
            .is_ok_and(|entries| entries.count() >= 6)
    });
    assert!(
        !run.kill().and_then(|()| run.wait()).unwrap().success()
            && !lab.path("out/results.json").exists()
    );
    lab.run("grade spec --class class --out out").exits(0);
    lab.run("grade spec --class class --out unbroken --no-cache")
        .exits(0);
    assert_eq!(
        files_under(&lab.path("out")),
        files_under(&lab.path("unbroken"))
    );
}

#[test]
fn three_merged_shards_equal_one_whole_run() {
    let lab = class_of(9, "");
    lab.write("roster.csv", "id\ns1\nabsent\n")
        .run("grade spec --class class --roster roster.csv --out whole")
        .exits(0);
    (1..=3).for_each(|i| {
        _ = lab
            .run(&format!(
                "grade spec --class class --roster roster.csv --shard {i}/3 --out {i}"
            ))
            .exits(0)
    });
    lab.run("merge 3 1/results.json 2 --out merged").exits(0);
    assert_eq!(
        files_under(&lab.path("merged")),
        files_under(&lab.path("whole"))
    );
    lab.run("merge 1 3 --out bad")
        .exits(2)
        .says(&["missing: shard 2/3"]);
    lab.run("merge 1 2 3 2 --out bad")
        .exits(2)
        .says(&["shard 2/3 is repeated"]);
    lab.edit("spec/spec.toml", "points = 10", "points = 9")
        .run("grade spec --class class --shard 2/3 --out other")
        .exits(0);
    lab.run("merge 1 other 3 --out bad")
        .exits(2)
        .says(&["other: unlike 1", "another version of the spec"]);
    lab.run("grade spec --class class --shard 0/3").exits(2);
}
