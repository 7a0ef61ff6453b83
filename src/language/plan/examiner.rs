//! How a toolchain helps to find a variable that is used before it is set.

pub struct Examiner {
    /// With it, each variable that is given no value starts as zero.
    pub zeroing_flag: &'static str,
    /// A shell command that prints the optimiser's warnings about one file on stderr.
    pub warning_command: fn(flags: &[String], file: &str) -> String,
    /// The first variable that those warnings name, and the line on which it is used.
    pub first_unset: fn(warnings: &str, file: &str) -> Option<(String, u32)>,
}
