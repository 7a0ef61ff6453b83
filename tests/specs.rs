//! The trials of `fairmark verify` on this project's own specs, for `cargo test` and `cargo nextest`.

use std::ffi::OsString;

fn main() -> std::process::ExitCode {
    let own = [
        "fairmark",
        "verify",
        "--as-test-target",
        "--cache-dir",
        env!("CARGO_TARGET_TMPDIR"),
    ];
    let specs = ["bag", "game-tree", "ring", "search", "virtuoso"]
        .map(|name| format!("{}/specs/{name}", env!("CARGO_MANIFEST_DIR")));
    fairmark::run(
        own.map(OsString::from)
            .into_iter()
            .chain(specs.map(OsString::from))
            .chain(std::env::args_os().skip(1)),
    )
}
