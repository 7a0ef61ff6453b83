//! Feeds any bytes to each parser of ours. `scripts/fuzz` drives it, and a property test does so briefly.

use crate::check;
use crate::course;
use crate::intake;
use crate::spec::{Source, Spec};

/// A parser's name, how to feed it, and inputs to start from.
type Target = (&'static str, fn(&[u8]), &'static [&'static [u8]]);

const TARGETS: [Target; 7] = [
    ("spec", spec, &[include_bytes!("../tests/format-1/spec.toml"), include_bytes!("../specs/bag/spec.toml")]),
    ("probe", check::fuzz::probe, &[b"=a\\n\n=up=3 down=4 \n+a/b x\t1 2 \tt\n+b/b y\t2 \t\n+c\t\tf\n=\n=7\n!no\n", b"for i in 0..n: a {i*2-1} {X|O}; b"]),
    ("sanitizer", check::fuzz::sanitizer, &[b"==1==ERROR: AddressSanitizer: attempting double-free on 0x6\n #0 0x1 in f /a/b.c:3\nfreed by thread T0 here:\n #1 0x2 in g b.c:4:1\n", b"b.c:1:2: runtime error: x\n"]),
    ("diff", check::fuzz::diff, &["a\u{e9} 1.5\nb\n\0a\u{e8} 1.51\r\n\x08\x1b[0m".as_bytes()]),
    ("source", check::fuzz::source, &[b"#include <a>\nclass A { public: int f(const B &b) const; std::set<int> s; };\nuse a::{b as c};\nimport x.y\n"]),
    ("names", intake::fuzz::names, &[b"pat_LATE_41_88_p-1.c\nA B_3_assignsubmission_file/a/P.C\nx/../y\na.zip\n", b"submission_metadata.yml\ns_1:\n  :submitters:\n  - &a {:name: x, :sid: 1}\n  - *a\n", b"summary.csv\nUserid,Last Submission\na,2031/03/04 09:15:00\n"]),
    ("roster", course::fuzz, &[b"sep=;\nStudent;ID;Section\n\"A, B\";41;x\n", b"Identifier,Full name,Group\nParticipant 3,A B,g\n"]),
];

fn spec(bytes: &[u8]) {
    // With no slash, no path in it can lead to a real folder.
    let text = String::from_utf8_lossy(bytes).replace('/', "_");
    if let Ok(spec) = Spec::from_source(Source::new("/nowhere/spec.toml".as_ref(), &text)) {
        spec.tests
            .iter()
            .flat_map(|test| &test.checks)
            .for_each(|check| drop(check::Keys::read(&spec.source, check)));
    }
}

/// libFuzzer's entry point. `FUZZ_TARGET` names the parser, and its seeds are written to the folder `FUZZ_CORPUS`.
#[cfg(fuzzing)]
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
unsafe extern "C" fn LLVMFuzzerTestOneInput(data: *const u8, len: usize) -> i32 {
    static TARGET: std::sync::LazyLock<fn(&[u8])> = std::sync::LazyLock::new(|| {
        let [wanted, corpus] =
            ["FUZZ_TARGET", "FUZZ_CORPUS"].map(|name| std::env::var(name).expect(name));
        let (_, feed, seeds) = TARGETS
            .iter()
            .find(|(name, ..)| *name == wanted)
            .expect("a known target");
        seeds.iter().zip(0..).for_each(|(seed, i)| {
            std::fs::write(format!("{corpus}/seed{i}"), seed).expect("a corpus")
        });
        *feed
    });
    // SAFETY: libFuzzer passes a valid buffer.
    TARGET(if len == 0 {
        &[]
    } else {
        unsafe { std::slice::from_raw_parts(data, len) }
    });
    0
}

#[cfg(test)]
mod tests {
    use super::TARGETS;
    use proptest::prelude::*;
    use proptest::sample::Index;

    proptest! {
        #![proptest_config(crate::support::testing::seeded())]
        /// Each edit moves, repeats or overwrites a few bytes. The targets assert what must hold for any input.
        #[test]
        fn damaged_input_breaks_no_parser(edits in prop::collection::vec(any::<(Index, Index, Option<u8>)>(), 0..6), seed: Index) {
            for (_, feed, seeds) in TARGETS {
                let mut bytes = seed.get(seeds).to_vec();
                for (to, from, byte) in &edits {
                    let (to, piece) = (to.index(bytes.len()), byte.map_or(bytes[from.index(bytes.len())..].iter().take(5).copied().collect(), |byte| vec![byte]));
                    bytes.splice(to..=to, piece);
                }
                feed(&bytes);
            }
        }
    }
}
