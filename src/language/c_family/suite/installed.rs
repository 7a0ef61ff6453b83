//! Finds a C++ framework where such libraries are installed.

use crate::language::c_family::toolchain::CXX;
use crate::language::plan::{Toolchain, Tools};
use crate::support::error::Result;
use std::path::{Path, PathBuf};

const SYSTEM_PREFIXES: [&str; 3] = ["/usr/local", "/usr", "/opt/homebrew"];

/// Each names folders that hold an `include` and a `lib`.
const PREFIX_VARIABLES: [&str; 2] = ["CMAKE_PREFIX_PATH", "CONDA_PREFIX"];

/// The tests are in C++, whatever the code under test is in.
pub fn add_cpp_compiler(tools: &mut Tools) -> Result<()> {
    let compiler = CXX.locate()?;
    tools.identity += &compiler.identity;
    tools.folders.extend(compiler.folders);
    tools.test_compiler = compiler.main;
    Ok(())
}

/// Adds the first prefix that has this header, and says whether there is one.
pub fn add_prefix_with(header: &str, tools: &mut Tools) -> bool {
    let mut prefixes: Vec<PathBuf> = Vec::new();
    for variable in PREFIX_VARIABLES {
        let value = std::env::var_os(variable).unwrap_or_default();
        prefixes.extend(std::env::split_paths(&value).filter(|path| path.is_absolute()));
    }
    prefixes.extend(SYSTEM_PREFIXES.map(PathBuf::from));

    let mut prefixes = prefixes.into_iter();
    let Some(prefix) = prefixes.find(|it| it.join("include").join(header).exists()) else {
        return false;
    };
    if prefix != Path::new("/usr") {
        tools.add_prefix(&prefix);
        let prefix = prefix.display();
        tools.library_flags.extend([
            format!("-isystem{prefix}/include"),
            format!("-L{prefix}/lib"),
            format!("-Wl,-rpath,{prefix}/lib"),
        ]);
    }
    true
}
