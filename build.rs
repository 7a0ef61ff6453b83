//! Gives each build of fairmark a hash of its source, which the cache puts in every key, and picks
//! the kind of sandbox.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::{env, fs, io};
use walkdir::WalkDir;

fn main() -> io::Result<()> {
    let version = env!("CARGO_PKG_VERSION");
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rerun-if-changed=Cargo.lock");
    println!(
        "cargo::rustc-env=FAIRMARK_BUILD={version}+{:016x}",
        hash_of_source()?
    );

    let is_linux = env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux");
    println!("cargo::rustc-check-cfg=cfg(isolation, fuzzing)");
    if is_linux && env::var_os("CARGO_FEATURE_LIMITS_ONLY").is_none() {
        println!("cargo::rustc-cfg=isolation");
    }
    Ok(())
}

fn hash_of_source() -> io::Result<u64> {
    let mut hasher = DefaultHasher::new();
    for entry in WalkDir::new("src").follow_links(true).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            fs::read(entry.path())?.hash(&mut hasher);
        }
    }

    // A new version of a library, such as a grammar, can change a verdict too.
    fs::read("Cargo.lock").unwrap_or_default().hash(&mut hasher);
    Ok(hasher.finish())
}
