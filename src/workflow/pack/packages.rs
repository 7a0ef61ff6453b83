//! The system packages that a machine needs for an assignment, beside its toolchain.

use crate::engine::frozen::Expected;
use crate::language::Track;
use std::collections::BTreeSet;

/// By their names on Debian, on one line. It is empty if there are none.
pub fn system_packages(expected: &Expected, track: &Track) -> String {
    let wanted = &track.dependencies;
    let mut names = BTreeSet::from_iter(wanted.system_packages.iter().map(String::as_str));
    if let (Some(manager), true) = (track.language.package_manager(), wanted.need_fetching()) {
        names.extend(manager.system_packages(wanted));
    }

    for suite in expected
        .own_programs(track)
        .into_iter()
        .flat_map(|it| it.suite)
    {
        if let Ok(framework) = track.language.framework(&suite.framework) {
            names.extend(framework.system_packages);
        }
    }
    Vec::from_iter(names).join(" ")
}
