//! Archives of every kind: the work in them is graded, or the mark is withheld with the cause.

use crate::class::{RIGHT, WRONG, by_id, lab};
use crate::harness::*;
use bstr::ByteSlice;
use serde_json::{Value, json};
use std::io::{Cursor, Write};
use zip::CompressionMethod;
use zip::write::SimpleFileOptions;

type Entries = Vec<(String, Vec<u8>)>;

const SEVEN_Z: &[u8] = b"7z\xbc\xaf\x27\x1c\0\x04";
const RAR: &[u8] = b"Rar!\x1a\x07\x01\0";
const CUT_ZIP: &[u8] = b"PK\x03\x04 cut short";

fn file(name: &str, bytes: impl AsRef<[u8]>) -> Entries {
    vec![(name.to_owned(), bytes.as_ref().to_vec())]
}

fn zip_by(method: CompressionMethod, entries: &Entries) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        let options = SimpleFileOptions::default().compression_method(method);
        zip.start_file(name, options).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn zip(entries: &Entries) -> Vec<u8> {
    zip_by(CompressionMethod::Stored, entries)
}

fn tar(entries: &Entries) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for (name, bytes) in entries {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        tar.append_data(&mut header, name, &bytes[..]).unwrap();
    }
    tar.into_inner().unwrap()
}

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(bytes.as_ref()).unwrap();
    packer.finish().unwrap()
}

fn bzip2(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut packer = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    packer.write_all(bytes.as_ref()).unwrap();
    packer.finish().unwrap()
}

fn xz(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let options = lzma_rust2::XzOptions::with_preset(1);
    let mut packer = lzma_rust2::XzWriter::new(Vec::new(), options).unwrap();
    packer.write_all(bytes.as_ref()).unwrap();
    packer.finish().unwrap()
}

/// A zip whose one entry claims these flags and this method of compression.
fn zip_claiming(flags: u8, method: u8) -> Vec<u8> {
    let mut bytes = zip(&file("p.c", RIGHT));
    let directory = bytes.find(b"PK\x01\x02").unwrap();
    for place in [6, directory + 8] {
        bytes[place] = flags;
        bytes[place + 2] = method;
    }
    bytes
}

#[track_caller]
fn grade(lab: &Lab, class: &str, code: i32) -> Value {
    let command = format!("grade spec --class {class} --format json");
    lab.run(&command).exits(code).json()
}

#[track_caller]
fn all_get_full_marks(results: &Value, count: usize) {
    let scores = by_id(results, "/score");
    let full = scores.as_object().unwrap().values();
    assert_eq!(
        full.filter(|score| **score == 10).count(),
        count,
        "{scores}"
    );
}

#[test]
fn common_formats_are_read() {
    let lab = lab();
    let work = file("lab/p.c", RIGHT);
    lab.write("class/a.tar.xz", xz(tar(&work)))
        .write("class/b.tar.bz2", bzip2(tar(&work)))
        .write("class/c.txz", xz(tar(&work)))
        .write("class/d.zip", zip_by(CompressionMethod::Bzip2, &work))
        .write("class/e.zip", zip_by(CompressionMethod::Xz, &work))
        .write("class/f.rar", zip(&work));

    let scores = json!({"a": 10, "b": 10, "c": 10, "d": 10, "e": 10, "f": 10});
    assert_eq!(by_id(&grade(&lab, "class", 0), "/score"), scores);
}

#[test]
fn a_format_that_is_not_read_is_named_with_the_cure() {
    let lab = lab();
    let hand_ins = [
        ("a/lab.7z", SEVEN_Z.to_vec(), "the 7z format"),
        ("b/lab.rar", RAR.to_vec(), "the RAR format"),
        ("c/lab", RAR.to_vec(), "the RAR format"),
        ("d/p.c.zst", b"\x28\xb5\x2f\xfd".to_vec(), "Zstandard"),
        ("e/lab.zip", zip_claiming(0, 98), "Ppmd"),
        ("f/lab.zip", zip_claiming(1, 0), "password"),
        ("g/p.c", zip(&file("p.c", RIGHT)), "the zip format"),
    ];
    for (path, bytes, _) in &hand_ins {
        lab.write(&format!("class/{path}"), bytes);
    }

    let reasons = by_id(&grade(&lab, "class", 3), "/withheld");
    for (path, _, cause) in hand_ins {
        let reason = reasons[&path[..1]].as_str().unwrap();
        has(reason, &[cause, "and in "]);
        assert!(!reason.contains("damaged"), "{reason}");
    }
}

#[test]
fn an_archive_is_found_whatever_its_name() {
    let lab = lab();
    let work = file("p.c", RIGHT);
    lab.write("class/a/lab1", zip(&work))
        .write("class/b/p.c.gz", gzip(RIGHT))
        .write("class/c/p.c.xz", xz(RIGHT))
        .write("class/d/lab.gz", gzip(tar(&work)))
        .write("class/e/lab.zip.txt", zip(&work))
        .write("class/f.c.bz2", bzip2(RIGHT))
        .write("class/g/p.c", RIGHT)
        .write("class/g/p.c.gz", gzip(WRONG))
        .write("class/h/report.docx", zip(&work));

    let results = grade(&lab, "class", 0);
    let scores = json!({"a": 10, "b": 10, "c": 10, "d": 10, "e": 10, "f": 10, "g": 10, "h": 0});
    assert_eq!(by_id(&results, "/score"), scores);
    assert_eq!(by_id(&results, "/notes")["b"], json!(["unpacked p.c.gz"]));
}

#[test]
fn litter_does_not_count_against_the_limit_on_files() {
    let lab = lab();
    let mut in_download = Entries::new();
    for (id, folder) in [("a", ".git"), ("b", "node_modules"), ("c", "target")] {
        let litter = (0..20_001).flat_map(|number| file(&format!("{folder}/{number}"), ""));
        let entries: Entries = litter.chain(file("p.c", RIGHT)).collect();
        lab.write(&format!("class/{id}1.zip"), zip(&entries))
            .write(&format!("class/{id}2.tgz"), gzip(tar(&entries)));
        for (name, bytes) in entries {
            in_download.push((format!("{id}/{name}"), bytes));
        }
    }
    lab.write("download.zip", zip(&in_download));

    all_get_full_marks(&grade(&lab, "class", 0), 6);
    all_get_full_marks(&grade(&lab, "download.zip", 0), 3);
}

#[test]
fn only_the_files_to_grade_count_against_the_limit_on_size() {
    let lab = lab();
    let program = file("lab/target/debug/lab", vec![7; 70 << 20]);
    let entries = [program, file("lab/p.c", RIGHT)].concat();
    lab.write("class/a.zip", zip(&entries))
        .write("class/b.tar", tar(&entries))
        .write("class/c.tgz", gzip(tar(&entries)));
    let download = file("pat_4101_88001_lab.zip", zip(&entries));
    lab.write("download.zip", zip(&download));

    all_get_full_marks(&grade(&lab, "class", 0), 3);
    all_get_full_marks(&grade(&lab, "download.zip", 0), 1);
}

#[test]
fn a_tar_that_claims_too_much_is_refused_before_it_is_read() {
    let lab = lab();
    let mut header = tar::Header::new_gnu();
    header.set_path(".git/pack").unwrap();
    header.set_size(50 << 30);
    header.set_cksum();
    lab.write("ada.tgz", gzip(header.as_bytes()));

    lab.run("grade spec ada.tgz").exits(3).says(&["1 GiB"]);
}

#[test]
fn a_damaged_archive_withholds_the_mark_only_if_files_are_missing() {
    let lab = lab();
    let mut wrong_sum = gzip(tar(&file("p.c", RIGHT)));
    let place = wrong_sum.len() - 8;
    wrong_sum[place] ^= 1;
    lab.write("class/a/p.c", RIGHT)
        .write("class/a/screenshots.zip", CUT_ZIP)
        .write("class/b/p.c", RIGHT)
        .write("class/b/screenshots.rar", RAR)
        .write("class/c/notes.txt", "")
        .write("class/c/lab.zip", CUT_ZIP)
        .write("class/d.tgz", wrong_sum);

    let results = grade(&lab, "class", 3);
    let scores = json!({"a": 10, "b": 10, "c": null, "d": null});
    assert_eq!(by_id(&results, "/score"), scores);
    let note = by_id(&results, "/notes/0")["a"].to_string();
    has(&note, &["graded without screenshots.zip", "damaged"]);
}

#[test]
fn of_two_entries_with_one_name_the_last_counts_with_a_note() {
    let lab = lab();
    // The library writes no name twice, so the first entry is renamed afterwards.
    let entries = [file("ada/q.c", WRONG), file("ada/p.c", RIGHT)].concat();
    let twice = zip(&entries).replace("ada/q.c", "ada/p.c");
    let appended = [file("p.c", WRONG), file("p.c", RIGHT)].concat();
    lab.write("class/a.zip", &twice)
        .write("class/b.tar", tar(&appended))
        .write("download.zip", &twice);

    for class in ["class", "download.zip"] {
        for own in grade(&lab, class, 0)["submissions"].as_array().unwrap() {
            assert_eq!(own["score"], 10);
            has(
                &own["notes"][0].to_string(),
                &["more than one entry", "p.c"],
            );
        }
    }
}

#[test]
fn a_double_star_glob_takes_subfolders_without_a_note() {
    let lab = lab();
    lab.edit("spec/spec.toml", "[\"p.c\"]", "[\"**/*.c\"]");
    let main = file("p.c", "void greet(void);\nint main(void) { greet(); }\n");
    let greet = "#include <stdio.h>\nvoid greet(void) { puts(\"ok\"); }\n";
    let entries = [main, file("lib/greet.c", greet)].concat();
    for (name, bytes) in &entries {
        lab.write(&format!("class/a/{name}"), bytes);
    }
    lab.write("class/b.zip", zip(&entries));

    let results = grade(&lab, "class", 0);
    all_get_full_marks(&results, 2);
    assert_eq!(by_id(&results, "/notes"), json!({"a": null, "b": null}));
}

fn python_lab(glob: &str) -> Lab {
    let lab = lab();
    lab.edit("spec/spec.toml", "p.c", glob)
        .edit("spec/spec.toml", "language.c", "language.python");
    lab
}

#[test_with::executable(python3)]
#[test]
fn a_module_that_no_glob_takes_is_found_or_the_mark_is_withheld() {
    let (lab, helper) = (python_lab("*.py"), b"OK = 'ok'\n".to_vec());
    for (id, name, bytes) in [
        ("txt", "helper.py.txt", helper.clone()),
        ("canvas", "helper.py-1.txt", helper.clone()),
        ("twice", "helper.py.py", helper.clone()),
        ("one", "helper_1.py", helper.clone()),
        ("gz", "helper.py.gz", gzip(&helper)),
        ("7z", "lib.7z", SEVEN_Z.to_vec()),
    ] {
        lab.write(
            &format!("class/{id}/main.py"),
            "import helper\nprint(helper.OK)\n",
        )
        .write(&format!("class/{id}/{name}"), bytes);
    }
    lab.write("class/whole/main.py", "print('ok')\n")
        .write("class/whole/shots.7z", SEVEN_Z);

    let results = lab
        .run("grade spec --class class --format json")
        .exits(3)
        .json();
    let expected =
        json!({"txt": 10, "canvas": 10, "twice": 10, "one": 10, "gz": 10, "7z": null, "whole": 10});
    assert_eq!(by_id(&results, "/score"), expected);
}

#[test_with::executable(python3)]
#[test]
fn a_virtual_environment_is_litter() {
    let lab = python_lab("**/*.py");
    let mut entries = [file("main.py", "print('ok')\n"), file("e/pyvenv.cfg", "")].concat();
    entries.extend((0..600).flat_map(|index| file(&format!("e/lib/m{index}.py"), "")));
    lab.write("class/zip.zip", zip(&entries));
    for (name, bytes) in entries {
        lab.write(&format!("class/folder/{name}"), bytes);
    }
    lab.run("grade spec --class class --fail-under 10").exits(0);
}

#[test]
fn work_in_a_place_that_is_passed_over_gets_a_note() {
    let lab = lab();
    lab.write("class/stale/p.c", WRONG)
        .write("class/stale/final", zip(&file("p.c", RIGHT)))
        .write("class/hidden/.work/p.c", RIGHT)
        .write("class/lzma/p.c.lzma", b"\x5d\0\0\x80\0");
    lab.run("grade spec --class class --out out").exits(3);
    let remarks = ["the other files in final/", "start with a dot", "LZMA"];
    has(&lab.read("out/grades.csv"), &remarks);
}
