//! Feeds any bytes to each parser of ours. `scripts/fuzz` drives it, and a property test does so
//! briefly.

use crate::spec::{Source, Spec};
use crate::{check, course, intake};

struct Target {
    #[cfg_attr(not(fuzzing), expect(dead_code))]
    name: &'static str,
    /// It asserts what must hold for any input.
    feed: fn(&[u8]),
    /// Inputs to start from.
    seeds: &'static [&'static [u8]],
}

const TARGETS: [Target; 11] = [
    Target {
        name: "spec",
        feed: spec,
        seeds: &[
            include_bytes!("../tests/format-1/spec.toml"),
            include_bytes!("../specs/bag/spec.toml"),
        ],
    },
    Target {
        name: "probe",
        feed: check::fuzz::probe,
        seeds: &[
            b"=a\\n\n=up=3 down=4 \n+a/b x\t1 2 \tt\n+b/b y\t2 \t\n+c\t\tf\n=\n=7\n!no\n",
            b"for i in 0..n: a {i*2-1} {X|O}; b",
        ],
    },
    Target {
        name: "calls",
        feed: check::fuzz::calls,
        seeds: &[
            br#"s = S(x=1); s.f({'a\n': [1.5, None]}, $list($int(-9, 9), 1, 8))[:2] -> (1,) prints "a""#,
            b"l3 s73686f776e r3 s50 s78 d1.5 m2 i1 z1 o61",
            b"typedef struct a { int b[2], *c; } A; A f(const A *a, int g[][2]) { return *a; }",
            b"template <class T> class A { public: T &f(T x = 1) const; A() {} };",
            b"struct A<T>(T); impl<T> A<T> { fn f<'a>(&self, x: &'a [T]) -> Result<u8, ()> {} }",
        ],
    },
    Target {
        name: "sanitizer",
        feed: check::fuzz::sanitizer,
        seeds: &[
            b"==1==ERROR: AddressSanitizer: attempting double-free on 0x6\n #0 0x1 in f /a/b.c:3\n\
              freed by thread T0 here:\n #1 0x2 in g b.c:4:1\n",
            b"b.c:1:2: runtime error: x\n",
        ],
    },
    Target {
        name: "diff",
        feed: check::fuzz::diff,
        seeds: &["a\u{e9} 1.5\nb\n\0a\u{e8} 1.51\r\n\x08\x1b[0m".as_bytes()],
    },
    Target {
        name: "source",
        feed: check::fuzz::source,
        seeds: &[
            b"#include <a>\nclass A { public: int f(const B &b) const; std::set<int> s; };\n\
              use a::{b as c};\nimport x.y\n",
        ],
    },
    Target {
        name: "names",
        feed: intake::fuzz::names,
        seeds: &[
            b"pat_LATE_41_88_p-1.c\nA B_3_assignsubmission_file/a/P.C\nx/../y\na.zip\n",
            b"submission_metadata.yml\ns_1:\n  :submitters:\n  - &a {:name: x, :sid: 1}\n  - *a\n",
            b"summary.csv\nUserid,Last Submission\na,2031/03/04 09:15:00\n",
        ],
    },
    Target {
        name: "reports",
        feed: check::fuzz::reports,
        seeds: &[
            br#"{"event":"failed","ids":["a"],"failure":{"kind":"assertion","message":"\"a\" == 2"}}"#,
            b"Expected equality of these values:\n  f(1)\n    Which is: \"a\\n\"\n  2\n",
            b"first\nlast\nthread 'a' panicked at a.rs:3:5:\nassertion `left == right` failed: x\n  \
              left: 1\n right: \"b\"\na: test\ntest a ... FAILED\n",
            b"// a\n#define A 1\nnamespace b { TEST(C, D) { f(R\"(})\"); } }\n",
            b"class A:\n  @b\n  def test_c(self): pass\nclass B { @Test void c() {} }\n#[test] fn d() {}",
        ],
    },
    Target {
        name: "marking",
        feed: course::fuzz_marking,
        seeds: &[
            b"id,style: names,comment,line comments\nada,\"1,5\",=a,\"stats.py:1: b\n  c\"\n",
            b"id,comment\nada,1\n",
            b"id;style;override;override points;override reason;files changed\nbob;2;mean;1;x;ok\n",
        ],
    },
    Target {
        name: "upload",
        feed: intake::fuzz::upload,
        seeds: &[
            include_bytes!("../tests/uploads/nested.zip"),
            include_bytes!("../tests/uploads/folder.tar.gz"),
            b"\xff\xfei\0n\0t\0\r\0\n\0",
        ],
    },
    Target {
        name: "roster",
        feed: course::fuzz_roster,
        seeds: &[
            b"sep=;\nStudent;ID;Section\n\"A, B\";41;x\n",
            b"Identifier,Full name,Group\nParticipant 3,A B,g\n",
        ],
    },
];

fn spec(bytes: &[u8]) {
    // With no slash, no path in it can lead to a real folder.
    let text = String::from_utf8_lossy(bytes).replace('/', "_");
    if let Ok(spec) = Spec::from_source(Source::new("/nowhere/spec.toml".as_ref(), &text)) {
        let _ = check::Keys::read_all(&spec);
    }
}

/// `FUZZ_TARGET` names the parser. Its seeds are written to the folder `FUZZ_CORPUS`.
#[cfg(fuzzing)]
fn chosen_target() -> &'static Target {
    let wanted = std::env::var("FUZZ_TARGET").expect("FUZZ_TARGET is set");
    let corpus = std::env::var("FUZZ_CORPUS").expect("FUZZ_CORPUS is set");
    let target = TARGETS
        .iter()
        .find(|target| target.name == wanted)
        .expect("a known target");

    for (index, seed) in target.seeds.iter().enumerate() {
        std::fs::write(format!("{corpus}/seed{index}"), seed).expect("a writable corpus");
    }
    target
}

/// libFuzzer's entry point.
#[cfg(fuzzing)]
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
unsafe extern "C" fn LLVMFuzzerTestOneInput(data: *const u8, len: usize) -> i32 {
    static TARGET: std::sync::LazyLock<&Target> = std::sync::LazyLock::new(chosen_target);

    let mut bytes: &[u8] = &[];
    if len > 0 {
        // SAFETY: libFuzzer passes a valid buffer of this length.
        bytes = unsafe { std::slice::from_raw_parts(data, len) };
    }
    (TARGET.feed)(bytes);
    0
}

#[cfg(test)]
mod tests {
    use super::TARGETS;
    use proptest::prelude::*;
    use proptest::sample::Index;

    /// It puts the new byte at a place, or else a few bytes from elsewhere.
    #[derive(Debug)]
    struct Edit {
        place: Index,
        new_byte: Option<u8>,
        elsewhere: Index,
    }

    prop_compose! {
        fn edits()(place: Index, new_byte: Option<u8>, elsewhere: Index) -> Edit {
            Edit { place, new_byte, elsewhere }
        }
    }

    fn damaged(seed: &[u8], edits: &[Edit]) -> Vec<u8> {
        let mut bytes = seed.to_vec();
        for edit in edits {
            let from = edit.elsewhere.index(bytes.len());
            let piece: Vec<u8> = match edit.new_byte {
                Some(byte) => vec![byte],
                None => bytes[from..].iter().take(5).copied().collect(),
            };
            let place = edit.place.index(bytes.len());
            bytes.splice(place..=place, piece);
        }
        bytes
    }

    proptest! {
        #![proptest_config(crate::support::testing::seeded())]
        #[test]
        fn damage_breaks_no_parser(edits in prop::collection::vec(edits(), 0..6), seed: Index) {
            for target in TARGETS {
                (target.feed)(&damaged(target.seeds[seed.index(target.seeds.len())], &edits));
            }
        }
    }
}
