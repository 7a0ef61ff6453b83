//! Right programs that could be taken for wrong, and wrong ones that could be taken for right.

use crate::harness::*;

const PRINTS_OK: &str = "stdout = \"ok\\n\"";

#[test]
fn a_programs_own_words_about_memory_are_no_overrun() {
    let body = "fputs(\"memory allocation of 16 bytes done\\n\", stderr); puts(\"ok\"); return 1;";
    Lab::c(
        &output_test("a", &format!("{PRINTS_OK}\nexit_code = 'any'")),
        body,
    )
    .passes();
}

#[test]
fn an_allocation_that_is_refused_is_over_the_memory_limit() {
    let programs = [
        (
            "rust",
            "p.rs",
            "fn main() { std::hint::black_box(vec![1u8; 1 << 60]); }",
        ),
        (
            "cpp",
            "p.cpp",
            "int main() { return *new char[1ul << 60]; }",
        ),
    ];
    for (language, file, text) in programs {
        let keys = format!("files = ['{file}']\nprograms.p.sources = ['{file}']");
        let lab = Lab::with_language(language, &keys, &output_test("a", PRINTS_OK));
        assert_eq!(
            statuses(&lab.write(&format!("ada/{file}"), text).grade()),
            ["memory-limit"]
        );
    }
}

#[test]
fn the_kernels_own_limit_on_cpu_time_lies_far_beyond_the_specs() {
    let lab = Lab::c(&output_test("a", "stdout = '1'\nlimits.cpu = '60s'"), "");
    let main = "struct rlimit it; getrlimit(RLIMIT_CPU, &it); printf(\"%d\", it.rlim_cur >= 120);";
    lab.write(
        "ada/p.c",
        format!("#include <sys/resource.h>\n{}", c_main(main)),
    )
    .passes();
}

#[test]
fn a_program_that_ends_just_past_its_cpu_limit_is_over_it_and_is_run_again_in_a_regrade() {
    let lab = Lab::c(
        &output_test("a", &format!("{PRINTS_OK}\nlimits.cpu = '2s'")),
        "",
    );
    let main = "while (clock() < CLOCKS_PER_SEC * 2.05) {} puts(\"ok\");";
    lab.write("ada/p.c", format!("#include <time.h>\n{}", c_main(main)));

    for _ in 0..2 {
        lab.run("grade spec ada -v")
            .says(&["cpu-limit", "the verdict is not kept"]);
    }
}

#[test_with::executable(javac)]
#[test]
fn java_has_a_country_that_a_spec_can_change() {
    let keys = "files = ['P.java']\nprograms.p = { sources = ['P.java'] }";
    let lab = Lab::with_language("java", keys, &output_test("a", "stdout = '$1.50'"));
    let main = "public static void main(String[] a) { \
        System.out.print(java.text.NumberFormat.getCurrencyInstance().format(1.5)); }";
    lab.write("ada/P.java", format!("class P {{ {main} }}"))
        .passes();

    let own_commands = "build = 'javac P.java', run = ['java', 'P']";
    lab.edit("spec/spec.toml", "'$1.50'", "'£1.50'")
        .edit(
            "spec/spec.toml",
            "programs.p",
            "flags = ['-Duser.country=GB']\nprograms.p",
        )
        .passes();
    lab.edit("spec/spec.toml", "sources = ['P.java']", own_commands)
        .passes();
}

#[test]
fn a_tolerance_reaches_into_words_and_can_be_absolute_or_relative_alone() {
    let cases = [
        (
            "tolerance",
            "$3.14 nan nan 120",
            "$3.141 NaN -nan 121",
            "passed",
        ),
        ("absolute_tolerance", "120", "121", "wrong"),
        ("absolute_tolerance", "120", "120.01", "passed"),
        ("relative_tolerance", "0.001", "0.002", "wrong"),
        ("relative_tolerance", "120", "121", "passed"),
    ];
    let mut tests = String::new();
    for (name, (key, right, got, _)) in cases.iter().enumerate() {
        let keys =
            format!("compare = 'tokens'\n{key} = 0.01\nstdout = '{right}'\nargs = ['{got}']");
        tests += &output_test(&name.to_string(), &keys);
    }
    let lab = Lab::c(&tests, "puts(argv[1]);");
    assert_eq!(statuses(&lab.grade()), cases.map(|case| case.3));

    lab.edit(
        "spec/spec.toml",
        "\ntolerance",
        "\nabsolute_tolerance = 1\ntolerance",
    )
    .run("grade spec ada")
    .exits(2)
    .says(&["sets both"]);
}

fn counting_lab(language: &str, extension: &str, probe: &str) -> Lab {
    let keys = format!(
        "files = ['own.{extension}']\nprobes = 'probes'\n\
         programs.p.sources = ['probe.{extension}', 'own.{extension}']"
    );
    let test = "[[test]]\nname = 'a'\npoints = 1\n[[test.check]]\nkind = 'sequence'\n\
        program = 'p'\ncounters = { ticks = 50 }\ncases = [{ steps = ['go ->'] }]\n";
    let lab = Lab::with_language(language, &keys, test);
    lab.write(&format!("spec/probes/probe.{extension}"), probe);
    lab
}

#[test]
fn a_counter_cannot_be_lowered_or_wrapped_round() {
    let probe = "#include \"fairmark.h\"\nvoid go(void);\nint main(void) {\n\
        while (fm_next()) if (fm_is(\"go\")) { fm_count(\"ticks\", 120); go(); } }";
    let lab = counting_lab("c", "c", probe);
    let wrap = "for (int i = 0; i < 2; i++) fm_count(\"ticks\", __LONG_MAX__ - 50);";
    for (calls, words) in [
        ("fm_count(\"ticks\", -100);", "`ticks` was lowered"),
        (wrap, "too much"),
    ] {
        let own = format!("void fm_count(char const *, long); void go(void) {{ {calls} }}");
        has(feedback(&lab.write("ada/own.c", own).grade(), 0), &[words]);
    }

    let probe = "mod own; fn main() { fairmark::serve(|operation, _| if operation == \"go\" { \
        fairmark::count(\"ticks\", 120); own::go() }) }";
    let lab = counting_lab("rust", "rs", probe);
    lab.write(
        "ada/own.rs",
        "pub fn go() { fairmark::count(\"ticks\", -100i64 as u64) }",
    );
    has(feedback(&lab.grade(), 0), &["too much"]);
}

#[test_with::executable(python3)]
#[test]
fn a_python_counter_cannot_be_lowered() {
    let probe = "import fairmark, own\n\
        fairmark.serve({'go': lambda: fairmark.count('ticks', 120) or own.go()})\n";
    let lab = counting_lab("python", "py", probe);
    lab.write(
        "ada/own.py",
        "import fairmark\ndef go(): fairmark.count('ticks', -100)\n",
    );

    has(feedback(&lab.grade(), 0), &["`ticks` was lowered"]);
}

fn sanitized_lab() -> Lab {
    let uses_after_free = "int *volatile p = malloc(4); free(p); *p = 1; puts(\"ok\");";
    Lab::c(
        &output_test("a", &format!("{PRINTS_OK}\nsanitize = true")),
        uses_after_free,
    )
}

#[test]
fn code_that_turns_a_sanitizer_off_fails_and_is_told_why() {
    const STILL_FOUND: &str = "used after it was freed";
    let lab = sanitized_lab();
    let program = lab.read("ada/p.c");
    let attribute = "__attribute__((no_sanitize(\"address\")))";
    let renamed = "int off(void) __asm__(\"__lsan_is_\" \"turned_off\"); int off() { return 1; }";

    for (before_main, words) in [
        (
            attribute,
            "`no_sanitize` may not be used: it turns a sanitizer off",
        ),
        (
            "#define OFF __attribute__((__no_sanitize_address__))\nOFF",
            "`__no_sanitize_address__`",
        ),
        (
            "int __sanitizer_install_malloc_and_free_hooks() { return 1; }",
            "`__sanitizer_install",
        ),
        (
            "char const *__asan_default_options(void) { return \"\"; }",
            "`__asan_default_options`",
        ),
        (renamed, "`__lsan_is_turned_off`"),
        (
            "#define J(a, b) a##b\n__attribute__((J(no_, sanitize)(\"address\")))",
            STILL_FOUND,
        ),
        (
            "/* no_sanitize */ char const *word = \"__lsan_disable\";",
            STILL_FOUND,
        ),
    ] {
        lab.write(
            "ada/p.c",
            program.replace("int main", &format!("{before_main}\nint main")),
        );
        has(feedback(&lab.grade(), 0), &[words]);
    }

    // Where nothing is sanitized, nothing is turned off.
    lab.write(
        "ada/p.c",
        format!("{attribute} void f(void) {{}}\n{}", c_main("puts(\"ok\");")),
    )
    .edit("spec/spec.toml", "sanitize = true", "")
    .passes();
}

#[test_with::executable(make)]
#[test]
fn the_sanitizers_reach_a_build_of_the_specs_own() {
    let lab = sanitized_lab();
    lab.edit(
        "spec/spec.toml",
        "{ sources = [\"p.c\"] }",
        "{ build = 'make', run = ['./app'] }",
    )
    .edit("spec/spec.toml", "[\"p.c\"]", "['p.c', 'Makefile']");

    for makefile in [
        "app:\n\t$(CC) p.c -o app\n",
        "CC = gcc\napp: p.o\n\t$(CC) p.o -o app\n",
    ] {
        let ada = lab.write("ada/Makefile", makefile).grade();
        has(feedback(&ada, 0), &["used after it was freed"]);
    }
    lab.edit("ada/p.c", "*p = 1;", "").passes();

    lab.write("ada/Makefile", "app:\n\t/usr/bin/cc p.c -o app\n")
        .run("grade spec ada")
        .exits(3)
        .says(&["needs a sanitized build"]);
}

#[test]
fn overflow_checks_reach_a_cargo_build_and_elsewhere_there_is_a_warning() {
    let keys = "files = ['Cargo.toml', 'src/*.rs']\nprograms.p = { \
        build = 'cargo build --release', keep = ['target/*/app'], run = ['target/release/app'] }";
    let test = output_test("a", "stdout = '0'\nsanitize = true");
    let lab = Lab::with_language("rust", keys, &test);
    lab.write(
        "ada/Cargo.toml",
        "[package]\nname = 'app'\nedition = '2021'\n",
    )
    .write(
        "ada/src/main.rs",
        "fn main() { print!(\"{}\", std::hint::black_box(255u8) + 1) }",
    );
    has(feedback(&lab.grade(), 0), &["attempt to add with overflow"]);

    let keys = "files = ['p.sh']\nprograms.p = { build = 'true', run = ['sh', 'p.sh'] }";
    Lab::with_language("sh", keys, &test)
        .write("ada/p.sh", "printf 0")
        .run("grade spec ada")
        .exits(0)
        .says(&["warning: `sanitize` does nothing for the sh program p"]);
}

/// Where the kernel picks its place from 2^32, an older runtime crashes one time in four.
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
#[test]
fn a_sanitized_program_is_at_a_fixed_place_even_where_addresses_are_random() {
    let lab = sanitized_lab();
    lab.write(
        "ada/p.c",
        c_main("puts((unsigned long)main < 1ul << 32 ? \"ok\" : \"far\");"),
    )
    .run("grade spec ada --without fixed-addresses --fail-under 1")
    .exits(0);
}

#[test]
fn with_the_flag_that_the_manual_gives_an_uninitialised_array_is_the_same_in_each_run() {
    let body = "int a[256]; unsigned sum = 0; for (int i = 0; i < 256; i++) sum += a[i]; \
        printf(\"%u\", sum);";
    let lab = Lab::c(&output_test("a", "stdout = '0'"), body);
    let with_flag = "flags = ['-ftrivial-auto-var-init=pattern']\nprograms.p";
    lab.edit("spec/spec.toml", "programs.p", with_flag);

    let first = lab
        .run("grade spec ada --no-cache")
        .exits(0)
        .says(&["0/1"])
        .stdout;
    for _ in 0..8 {
        assert_eq!(lab.run("grade spec ada --no-cache").stdout, first);
    }
}

#[test_with::executable("c++")]
#[test]
fn a_checker_may_be_a_cc_file_and_have_a_file_of_its_own_called_input() {
    let keys = "checker = 'check.cc'\nstdin = 'typed'\nfiles = { input = 'own.txt' }";
    let test = output_test("a", keys).replace("\"output\"", "\"checker\"");
    let checker = "#include <fstream>\n#include <iostream>\nint main(int, char **argv) {\n\
        std::string own, typed; std::ifstream(\"input\") >> own; std::ifstream(argv[1]) >> typed;\n\
        std::cout << (own == \"own\" && typed == \"typed\" ? \"pass\" : \"fail\"); }\n";

    Lab::c(&test, "")
        .write("spec/check.cc", checker)
        .write("spec/own.txt", "own")
        .passes();
}

#[test]
fn a_variable_or_an_unread_header_turns_no_sanitizer_off() {
    let lab = sanitized_lab();
    lab.edit("spec/spec.toml", "files =", "optional = ['*.h']\nfiles =")
        .edit("ada/p.c", "*p = 1;", "int no_sanitize = 0; no_sanitize++;")
        .write(
            "ada/vendor.h",
            "#define OFF __attribute__((no_sanitize(\"address\")))\n",
        )
        .passes();

    lab.edit("ada/p.c", "int main", "#include \"vendor.h\"\nint main");
    has(feedback(&lab.grade(), 0), &["turns a sanitizer off"]);
}

fn sanitized_lab_that_builds_by(command: &str) -> Lab {
    let lab = sanitized_lab();
    let program = format!("{{ build = '{command}', run = ['./app'] }}");
    lab.edit("spec/spec.toml", "{ sources = [\"p.c\"] }", &program);
    lab
}

#[test]
fn a_build_that_only_the_sanitizers_break_withholds() {
    let lab = sanitized_lab_that_builds_by("cc -fsanitize=thread -c p.c && cc p.c -o app");
    lab.run("grade spec ada")
        .exits(3)
        .says(&["builds, but not with the sanitizers"]);

    lab.write("ada/p.c", "int main(");
    assert_eq!(statuses(&lab.grade()), ["build-failed"]);
}

#[test]
fn a_compiler_with_a_version_in_its_name_gets_the_sanitizers() {
    let lab = sanitized_lab_that_builds_by("gcc-99 p.c -o app");
    lab.write_script("tools/bin/gcc-99", "exec /usr/bin/cc \"$@\"");

    let path = format!("{}:/usr/bin:/bin", lab.path("tools/bin").display());
    Outcome::of(lab.command("grade spec ada").env("PATH", path)).says(&["used after it was freed"]);
}

#[test_with::executable(python3)]
#[test]
fn python_is_out_of_memory_only_with_a_traceback() {
    let keys = "files = ['p.py']\nprograms.p.sources = ['p.py']";
    let test = output_test("a", "stdout = ''\nexit_code = 'any'");
    let lab = Lab::with_language("python", keys, &test);
    lab.write("ada/p.py", "raise SystemExit('MemoryError')\n")
        .passes();

    lab.write("ada/p.py", "raise MemoryError\n");
    assert_eq!(statuses(&lab.grade()), ["memory-limit"]);
}
