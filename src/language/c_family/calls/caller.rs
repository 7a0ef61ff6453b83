//! Makes a hand-in's C or C++ files into the program that calls their functions.
//!
//! Each source is compiled through a wrapper, which includes it and adds its adapters. So a
//! `static` function can be called, and no header is needed.

use super::declarations::Declarations;
use super::notation::{CNotation, CppNotation};
use super::reader::Function;
use super::types::TYPES;
use super::{c_adapters, cpp_adapters};
use crate::language::c_family::grammar::CGrammar;
use crate::language::c_family::toolchain::is_header;
use crate::language::calls::{
    Callable, Caller, ErrorNames, Notation, Order, Role, Stub, Suspect, Traits, in_braces,
    snake_case,
};
use crate::language::plan::Program;
use crate::store::{Blob, Files};
use crate::support::error::Result;
use crate::support::text::owned;

const DRIVER: [(&str, &str); 5] = [
    ("fairmark_calls.h", include_str!("fairmark_calls.h")),
    ("fairmark_calls.hpp", include_str!("fairmark_calls.hpp")),
    ("fairmark_driver.h", include_str!("fairmark_driver.h")),
    ("fairmark_shapes.h", include_str!("fairmark_shapes.h")),
    ("fairmark_errors.hpp", include_str!("fairmark_errors.hpp")),
];

/// A stub uses nothing that the function did.
const WITH_STUBS: [&str; 3] = [
    "-Wno-unused",
    "-Wno-unused-parameter",
    "-Wno-unused-variable",
];

pub static C_CALLER: CCaller = CCaller {
    grammar: CGrammar::C,
    extensions: &["c"],
};

pub static CPP_CALLER: CCaller = CCaller {
    grammar: CGrammar::Cpp,
    extensions: &["cpp", "cc", "cxx", "c++", "C"],
};

pub struct CCaller {
    grammar: CGrammar,
    /// Of its sources.
    extensions: &'static [&'static str],
}

impl Caller for CCaller {
    fn traits(&self) -> Traits {
        Traits {
            types: Some(&TYPES),
            has_reflection: false,
            has_only_classes: false,
            has_bare_arrays: true,
            is_procedural: !self.is_cpp(),
            errors: self.is_cpp().then_some(ErrorNames::Cpp),
            usual_name: snake_case,
        }
    }

    /// Between the course's own overloads, the values of a case decide.
    fn exact_entry(&self, callee: &Callable, signatures: &[Callable]) -> String {
        if self.is_cpp() && signatures.len() == 1 {
            return cpp_adapters::exact_entry(callee);
        }
        callee.entry.clone()
    }

    fn notation(&self) -> &'static dyn Notation {
        if self.is_cpp() {
            &CppNotation
        } else {
            &CNotation
        }
    }

    fn callables(&self, files: &Files) -> Result<Vec<Callable>> {
        Ok(self.declarations(files)?.callables())
    }

    fn program(&self, order: &Order) -> Result<(Program, Files)> {
        let files = order.files();
        let all = self.declarations(&files)?;
        let units = self.units(&files, &all, order);

        let students = self.without_mains(order.students)?;
        let mut program = Program {
            replace: Files::from(DRIVER.map(|(name, text)| (name.to_owned(), Blob::new(text)))),
            ..Program::default()
        };
        if order.has_stubs || students != *order.students {
            program.flags = owned(WITH_STUBS);
        }

        let mut left = Vec::from_iter(
            all.functions
                .iter()
                .filter(|it| order.wants(&it.callable) && it.callable.role != Role::Private),
        );
        for (number, unit) in files.keys().enumerate() {
            let seen = all.seen_from(unit);
            let (text, list) = if units.contains(&unit) {
                let mut text = self.wrapper(unit, number);
                if order.is_bare() {
                    // An error at the end of the input is then at the file's last line.
                    let last = files[unit].text()?.lines().count().max(1);
                    text += &format!("#line {last} \"{unit}\"\n");
                } else {
                    let own = left.extract_if(.., |it| seen.contains(&&it.callable.file));
                    let adapters = self.adapters(&all, &seen, &Vec::from_iter(own), order);
                    let name = format!("fairmark_adapters_{number}.h");
                    text += &format!("#include \"{name}\"\n");
                    program.replace.insert(name, Blob::new(adapters));
                }
                (text, &mut program.sources)
            } else if self.is_source(unit)
                && !units.iter().any(|it| all.seen_from(it).contains(&unit))
            {
                (self.wrapper(unit, number), &mut program.archive)
            } else {
                continue;
            };
            let name = format!("fairmark_unit_{number}.{}", self.extensions[0]);
            list.push(name.clone());
            program.replace.insert(name, Blob::new(text));
        }

        let (name, text) = self.driver();
        program.sources.push(name.clone());
        program.replace.insert(name, Blob::new(text));
        Ok((program, students))
    }

    fn stub(&self, text: &str, suspect: Suspect, exit_code: i32) -> Option<Stub> {
        let body = |code| format!("{{ fairmark_quit({code}); }}");
        in_braces(&self.grammar, text, suspect, body, exit_code)
    }
}

impl CCaller {
    fn is_cpp(&self) -> bool {
        matches!(self.grammar, CGrammar::Cpp)
    }

    fn is_source(&self, name: &str) -> bool {
        let extension = name.rsplit_once('.').map_or("", |(_, it)| it);
        self.extensions.contains(&extension) && !name.contains(['"', '\n'])
    }

    /// A `main` is never called, so nothing in it should count. But the rest of its file may need
    /// a directive in it.
    fn without_mains(&self, students: &Files) -> Result<Files> {
        let mut files = students.clone();
        for (_, blob) in files.iter_mut().filter(|(name, _)| self.is_source(name)) {
            let stub = self.stub(&blob.text()?, Suspect::Named("main"), 0);
            if let Some(stub) = stub.filter(|it| !has_directive(&it.replaced)) {
                *blob = Blob::new(stub.text);
            }
        }
        Ok(files)
    }

    fn declarations(&self, files: &Files) -> Result<Declarations> {
        let mut code = files.clone();
        code.retain(|name, _| self.is_source(name) || is_header(name));
        Declarations::of(&code, &self.grammar, self.is_cpp())
    }

    /// The wanted files that no other wanted file includes.
    fn units<'a>(&self, files: &'a Files, all: &Declarations, order: &Order) -> Vec<&'a String> {
        let mut wanted = Vec::from_iter(files.keys().filter(|name| order.wants_file(name)));
        wanted.retain(|name| self.is_source(name) || is_header(name));
        wanted.sort_by_key(|name| {
            (
                is_header(name),
                std::cmp::Reverse(all.seen_from(name).len()),
            )
        });

        let mut units: Vec<&String> = Vec::new();
        for name in wanted {
            if !units.iter().any(|unit| all.seen_from(unit).contains(&name)) {
                units.push(name);
            }
        }
        units
    }

    /// The header comes first, out of the reach of the student's macros. It declares no name of
    /// the library's that a student is free to use.
    fn wrapper(&self, file: &str, number: usize) -> String {
        let header = DRIVER[usize::from(self.is_cpp())].0;
        format!("#include \"{header}\"\n#define main fairmark_main_{number}\n#include \"{file}\"\n")
    }

    /// As a system header, it is let off the course's warnings.
    fn adapters(
        &self,
        all: &Declarations,
        seen: &[&String],
        own: &[&Function],
        order: &Order,
    ) -> String {
        let (code, rows) = if self.is_cpp() {
            cpp_adapters::write(all, seen, own, order.scalar())
        } else {
            c_adapters::write(all, seen, own)
        };
        format!(
            "#pragma GCC system_header\n#undef int\n{code}\
             static const fairmark_adapter fairmark_table[] = {{\n{rows}{{0, 0, 0}}}};\n\
             __attribute__((constructor)) static void fairmark_begin(void) {{ \
             fairmark_add(fairmark_table); }}\n"
        )
    }

    /// It reads nothing of the student's, and so is compiled once for a class.
    fn driver(&self) -> (String, String) {
        let rest = if self.is_cpp() {
            "fairmark_errors.hpp"
        } else {
            "fairmark_shapes.h"
        };
        (
            format!("fairmark_driver.{}", self.extensions[0]),
            format!("#include \"fairmark_driver.h\"\n#include \"{rest}\"\n"),
        )
    }
}

fn has_directive(code: &str) -> bool {
    code.lines().any(|line| line.trim_start().starts_with('#'))
}
