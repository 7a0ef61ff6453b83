//! Input past each stated limit is refused, within a cap on memory and CPU time.

use crate::harness::*;
use std::io::Write;

fn capped(lab: &Lab, args: &str) -> Outcome {
    Outcome::of(lab.program("sh").args([
        "-c",
        &format!("ulimit -S -d 500000 && ulimit -S -t 20 && exec \"$0\" {args}"),
        FAIRMARK,
    ]))
}

fn lab() -> Lab {
    Lab::c(&output_test("a", "stdout = \"\""), "")
}

#[test]
fn hand_ins() {
    let lab = lab();
    let mut piece = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    piece.write_all(&vec![0; 8 << 20]).unwrap();
    lab.write("bomb.tar.gz", piece.finish().unwrap().repeat(256))
        .write(&format!("deep/{}p.c", "d/".repeat(40)), "");
    (0..10_001).for_each(|i| _ = lab.write(&format!("many/{i}.txt"), ""));
    (0..501).for_each(|i| _ = lab.write(&format!("sources/{i}.c"), ""));
    std::fs::File::create(lab.write("sparse/notes", "").path("sparse/p.c"))
        .unwrap()
        .set_len(50 << 30)
        .unwrap();
    lab.edit("spec/spec.toml", "p.c", "*.c");
    for (hand_in, limit) in [
        ("bomb.tar.gz", "64 MiB"),
        ("sparse", "64 MiB"),
        ("deep", "32 deep"),
        ("many", "10,000 files"),
        ("sources", "500 files"),
    ] {
        capped(&lab, &format!("grade spec {hand_in}"))
            .exits(3)
            .says(&[limit]);
    }
}

#[test]
fn downloads_and_rosters() {
    let lab = lab();
    let doubling: String = (1..60)
        .map(|i| format!("a{i}: &a{i} [*a{0}, *a{0}]\n", i - 1))
        .collect();
    for yaml in [format!("a0: &a0 [x]\n{doubling}"), "- ".repeat(100_000)] {
        capped(
            lab.write("class/submission_metadata.yml", yaml),
            "grade spec --class class",
        )
        .exits(2)
        .says(&["submission_metadata.yml cannot be read"]);
    }
    for (roster, limit) in [
        (",".repeat(3_000_000), "2,000,000 cells"),
        ("x".repeat(33 << 20), "32 MiB"),
    ] {
        capped(
            lab.write("roster.csv", roster),
            "grade spec ada --roster roster.csv",
        )
        .exits(2)
        .says(&["roster.csv", limit]);
    }
}

#[test]
fn sources_and_templates() {
    let lab = Lab::c(
        "[[test]]\nname = \"a\"\npoints = 1\n[[test.check]]\nkind = \"source\"\ntypes = []\n",
        "",
    );
    for source in [
        c_main(&("{".repeat(200_000) + &"}".repeat(200_000))),
        " ".repeat(2 << 20),
    ] {
        capped(lab.write("ada/p.c", source), "grade spec ada")
            .exits(0)
            .says(&["too large or too tangled"]);
    }
    let families = [
        (
            "{ for = ['a in 0..9999', 'b in 0..9999'], steps = ['x'] }".to_owned(),
            "1,000,000 steps",
        ),
        (
            "{ random = { count = 4000000000, length = 4000000000, steps = ['x'] } }".into(),
            "1,000,000 steps",
        ),
        (
            format!("{{ steps = ['{}x'] }}", "for i in 1: ".repeat(10_000)),
            "16 deep",
        ),
    ];
    for (family, limit) in families {
        let lab = Lab::c(
            &output_test("a", &format!("cases = [{family}]")).replace("output", "sequence"),
            "",
        );
        capped(&lab, "grade spec ada").exits(2).says(&[limit]);
    }
}
