//! C and C++, which share a toolchain, a probe helper and most of a grammar.

mod grammar;
mod preamble;
mod toolchain;

use super::built_in::{BuiltIn, Example, SourceFile};
use grammar::CGrammar;
use toolchain::Compiler;

pub const C: BuiltIn = BuiltIn {
    name: "c",
    extension: "c",
    toolchain: &Compiler {
        variable: "CC",
        default: "cc",
        advice: "Install a C compiler: `sudo apt install gcc` on Debian, Ubuntu or WSL; \
                 `xcode-select --install` on macOS",
    },
    grammar: &CGrammar::C,
    needs_utf8: |_| false,
    canary: SourceFile {
        name: "canary.c",
        text: CANARY,
    },
    example: Example {
        solution: SourceFile {
            name: "largest.c",
            text: include_str!("../../../templates/new/largest.c"),
        },
        least_number: "LONG_MIN",
        starter: "#include <stdio.h>\n\n\
                  int main(void) {\n  /* Your code goes here. */\n  return 0;\n}\n",
    },
    install_on_gradescope: "need cc gcc 'gcc libasan libubsan'",
    install_on_gitlab: None,
    is_default_for_handouts: false,
};

pub const CPP: BuiltIn = BuiltIn {
    name: "cpp",
    extension: "cpp",
    toolchain: &Compiler {
        variable: "CXX",
        default: "c++",
        advice: "Install a C++ compiler: `sudo apt install g++` on Debian, Ubuntu or WSL; \
                 `xcode-select --install` on macOS",
    },
    grammar: &CGrammar::Cpp,
    needs_utf8: |_| false,
    canary: SourceFile {
        name: "canary.cpp",
        text: CANARY,
    },
    example: Example {
        solution: SourceFile {
            name: "largest.cpp",
            text: include_str!("../../../templates/new/largest.cpp"),
        },
        least_number: "LONG_MIN",
        starter: "#include <iostream>\n\nint main() {\n  // Your code goes here.\n}\n",
    },
    install_on_gradescope: "need c++ g++ 'gcc-c++ libasan libubsan'",
    install_on_gitlab: None,
    is_default_for_handouts: true,
};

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
