//! Finds the paths that hold a spec's answers, which student code must not reach.

use crate::check::Keys;
use crate::spec::Spec;
use crate::support::error::Result;
use crate::support::files::stays_inside;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

pub fn places_of_answers(spec: &Spec) -> Result<Vec<PathBuf>> {
    Ok(secrets_of(spec, &Keys::read_all(spec)?))
}

/// The spec, its folder, its reference, and whatever its checks name outside that folder.
pub fn secrets_of(spec: &Spec, keys: &[Vec<Keys>]) -> Vec<PathBuf> {
    let folder = spec.source.folder();
    let mut paths = vec![spec.source.path.clone(), folder.to_owned()];
    paths.extend(spec.reference.clone());

    for name in keys.iter().flatten().flat_map(Keys::answer_paths) {
        if !stays_inside(name) {
            paths.push(folder.join(before_glob(name)));
        }
    }

    paths.retain(|path| can_be_closed(path));
    paths
}

/// The folder that holds all that a glob can match. A plain path stays as it is.
fn before_glob(name: &str) -> PathBuf {
    let parts = Path::new(name).iter();
    parts
        .take_while(|part| !part.to_string_lossy().contains(['*', '?', '[']))
        .collect()
}

/// The root is not the spec's to close, and nor is a folder that everybody shares, such as /tmp.
fn can_be_closed(path: &Path) -> bool {
    const STICKY: u32 = 0o1000;

    let (Ok(found), Ok(whole)) = (path.metadata(), path.canonicalize()) else {
        return false;
    };
    found.mode() & STICKY == 0 && whole.parent().is_some()
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;
    use std::os::unix::fs::PermissionsExt;

    #[test]
    fn answers_outside_the_folder_are_secret_unless_the_place_is_shared() {
        let top = tempfile::tempdir().unwrap();
        for folder in ["lab", "answers", "common"] {
            fs::create_dir(top.path().join(folder)).unwrap();
        }
        let sticky = fs::Permissions::from_mode(0o1777);
        fs::set_permissions(top.path().join("common"), sticky).unwrap();
        let text = "format = 1\nname = 'a'\n\
                    [language.c]\nfiles = ['own.c']\nprograms.main.sources = ['own.c']\n\
                    [[test]]\nname = 't'\npoints = 1\n\
                    [[test.check]]\nkind = 'output'\nprogram = 'main'\npairs = '../answers/*.in'\n\
                    [[test.check]]\nkind = 'output'\nprogram = 'main'\npairs = '../common/*.in'\n";
        let lab = top.path().join("lab");
        fs::write(lab.join("spec.toml"), text).unwrap();
        let spec = Spec::load(&lab).unwrap();

        let secrets = secrets_of(&spec, &Keys::read_all(&spec).unwrap());

        assert_eq!(
            secrets,
            [lab.join("spec.toml"), lab.clone(), lab.join("../answers")]
        );
    }
}
