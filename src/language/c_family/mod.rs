//! C and C++, which share a toolchain, a probe helper and most of a grammar.

mod apart;
mod calls;
mod counting;
mod debugging;
mod examiner;
mod grammar;
mod names;
mod preamble;
mod precompiled;
mod sanitizer;
mod suite;
mod suspects;
mod toolchain;

use super::built_in::{BuiltIn, Contest, Halt, LastWords};
use super::examples::{Example, Functions, SourceFile, template};
use super::framework::Framework;
use grammar::CGrammar;
use std::sync::LazyLock;
use toolchain::{CC, CXX};

pub static C: BuiltIn = BuiltIn {
    name: "c",
    extensions: &["c"],
    boilerplate: &[],
    toolchain: &CC,
    grammar: &CGrammar::C,
    caller: &calls::C_CALLER,
    debugging: &debugging::Writer::C,
    frameworks: &FRAMEWORKS,
    package_manager: None,
    needs_utf8: |_| false,
    canary: SourceFile {
        name: "canary.c",
        text: CANARY,
    },
    probe_canary: SourceFile {
        name: "canary.c",
        text: PROBE_CANARY,
    },
    contest: Contest {
        sources: "*.c",
        headers: &["*.h"],
        flags: &["-O2"],
    },
    last_words: &LAST_WORDS,
    example: Example {
        solution: template!(".", "largest.c"),
        dialogue: template!("dialogue", "largest.c").text,
        functions: Functions {
            solution: template!("functions/c", "stats.c"),
            starter: template!("functions/c/starter", "stats.c").text,
            header: Some(template!("functions/c", "stats.h")),
            probe: template!("functions/c", "probe.c"),
            framework: "googletest",
            suite: template!("functions/c", "stats_test.cpp"),
            project: None,
        },
        least_number: "LONG_MIN",
        starter: "#include <stdio.h>\n\n\
                  int main(void) {\n  /* Your code goes here. */\n  return 0;\n}\n",
    },
    install_on_gradescope: "need cc gcc 'gcc libasan libubsan'",
    install_on_gitlab: None,
    is_default_for_handouts: false,
};

pub static CPP: BuiltIn = BuiltIn {
    name: "cpp",
    extensions: &["cpp", "cc", "cxx", "c++", "C"],
    boilerplate: &[],
    toolchain: &CXX,
    grammar: &CGrammar::Cpp,
    caller: &calls::CPP_CALLER,
    debugging: &debugging::Writer::Cpp,
    frameworks: &FRAMEWORKS,
    package_manager: None,
    needs_utf8: |_| false,
    canary: SourceFile {
        name: "canary.cpp",
        text: CANARY,
    },
    probe_canary: SourceFile {
        name: "canary.cpp",
        text: PROBE_CANARY,
    },
    contest: Contest {
        sources: "*.c[cpx+]*",
        headers: &["*.h", "*.hpp"],
        flags: &["-O2"],
    },
    last_words: &LAST_WORDS,
    example: Example {
        solution: template!(".", "largest.cpp"),
        dialogue: template!("dialogue", "largest.cpp").text,
        functions: Functions {
            solution: template!("functions/cpp", "stats.cpp"),
            starter: template!("functions/cpp/starter", "stats.cpp").text,
            header: Some(template!("functions/cpp", "stats.h")),
            probe: template!("functions/cpp", "probe.cpp"),
            framework: "googletest",
            suite: template!("functions/cpp", "stats_test.cpp"),
            project: None,
        },
        least_number: "LONG_MIN",
        starter: "#include <iostream>\n\nint main() {\n  // Your code goes here.\n}\n",
    },
    install_on_gradescope: "need c++ g++ 'gcc-c++ libasan libubsan'",
    install_on_gitlab: None,
    is_default_for_handouts: true,
};

static FRAMEWORKS: [&Framework; 3] = [&suite::CATCH2_3, &suite::CATCH2_2, &suite::GOOGLETEST];

static LAST_WORDS: LazyLock<Vec<LastWords>> = LazyLock::new(|| {
    let thrown = "terminate called after throwing an instance of";
    let out_of_memory = format!(
        "(?m){thrown} 'std::bad_alloc'|uncaught exception of type std::bad_alloc|\
         ^the probe's helper is out of memory$"
    );
    let uncaught = format!(r"{thrown} '([^\n]*)'(?:\n  what\(\):  ?([^\n]*))?");
    vec![
        LastWords::of_memory(&out_of_memory, Halt::Signal),
        LastWords::of_error(&uncaught, Halt::Signal),
        LastWords::of_error(r": (Assertion [^\n]* failed)", Halt::Signal),
    ]
});

const PROBE_CANARY: &str = "#include \"fairmark.h\"
int main(void) {
  while (fm_next()) fm_say(\"pong\");
  return 0;
}
";

const CANARY: &str = "#include <stdlib.h>
static void *volatile block;
int main(int argc, char **argv) {
  int i;
  (void)argv;
  for (i = 0; i < 64; i++) {
    block = malloc(64);
    if (argc < 2) free(block);
  }
  return 0;
}
";
