//! The bodies of the two tests that fairmark adds to a file of tests. It is compiled into students'
//! programs, and is no part of fairmark's own.

use std::backtrace::Backtrace;
use std::fs::{self, OpenOptions};
use std::io::Write;
use std::panic::{self, PanicHookInfo};
use std::sync::OnceLock;

const MARK: &[u8] = b"\x1e\x1f\x1e\n";

static SECRET: OnceLock<String> = OnceLock::new();

/// It runs before any code under test.
pub fn first() {
    let request = fs::read_to_string("/dev/fd/3").unwrap_or_default();
    SECRET.get_or_init(|| request.lines().next().unwrap_or_default().to_owned());
    fs::write("/dev/fd/3", "").expect("the request can be erased");

    panic::set_hook(Box::new(report_panic));
    for stream in ["/dev/stdout", "/dev/stderr"] {
        append(stream, MARK);
    }
    send("first");
}

pub fn last() {
    send("last");
}

fn report_panic(panic: &PanicHookInfo) {
    let payload = panic.payload();
    let message = match payload.downcast_ref::<String>() {
        Some(message) => message,
        None => *payload.downcast_ref::<&str>().unwrap_or(&"a panic"),
    };
    let message: String = message.chars().take(100_000).collect();
    let place = panic.location().map(ToString::to_string);
    let trace = Backtrace::force_capture();

    let record = format!(
        "panic {}\0at {}\n{trace}",
        message.replace('\0', ""),
        place.unwrap_or_default()
    );
    send(&record.replace('\n', "\x01"));
}

fn send(record: &str) {
    let secret = SECRET.get().map_or("", String::as_str);
    append("/dev/fd/4", format!("\n{secret} {record}\n").as_bytes());
}

/// What is lost here shows as a test that did not end.
fn append(path: &str, bytes: &[u8]) {
    if let Ok(mut file) = OpenOptions::new().append(true).open(path) {
        let _ = file.write_all(bytes);
    }
}
