//! fairmark's own classes, which are compiled once for a class: the probe helper, and the driver
//! of calls.

use crate::store::{Blob, Files};

pub const PROBE: [(&str, &str); 1] = [("Probe.java", include_str!("Probe.java"))];

pub const CALLS: [(&str, &str); 5] = [
    ("Calls.java", include_str!("calls/Calls.java")),
    ("Fields.java", include_str!("calls/Fields.java")),
    ("Maker.java", include_str!("calls/Maker.java")),
    ("Wire.java", include_str!("calls/Wire.java")),
    ("Writer.java", include_str!("calls/Writer.java")),
];

pub const CALLS_CLASS: &str = "fairmark.Calls";

pub fn files(helper: &[(&str, &str)]) -> Files {
    let each = helper.iter();
    each.map(|(name, text)| (name.to_string(), Blob::new(*text)))
        .collect()
}
