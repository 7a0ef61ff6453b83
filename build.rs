//! Gives each build of fairmark a hash of its source, which the cache puts in every key, and picks the kind of sandbox.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

fn add(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_file() {
        fs::read(path)?.hash(hasher);
        return Ok(());
    }
    let mut entries = fs::read_dir(path)?
        .map(|entry| Ok(entry?.path()))
        .collect::<io::Result<Vec<_>>>()?;
    entries.sort();
    entries.iter().try_for_each(|entry| add(entry, hasher))
}

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    add(Path::new("src"), &mut hasher)?;
    println!("cargo::rustc-check-cfg=cfg(isolation, fuzzing)");
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux")
        && std::env::var_os("CARGO_FEATURE_LIMITS_ONLY").is_none()
    {
        println!("cargo::rustc-cfg=isolation");
    }
    println!("cargo::rerun-if-changed=src");
    println!(
        "cargo::rustc-env=FAIRMARK_BUILD={}+{:016x}",
        env!("CARGO_PKG_VERSION"),
        hasher.finish()
    );
    Ok(())
}
