//! Writes the C++ through which the driver calls functions. Templates do the rest, from each
//! function's own parameters.

use super::declarations::Declarations;
use super::declarator::CType;
use super::reader::{Function, Struct};
use crate::language::calls::{Callable, Role, Scalar, plain_field};
use crate::support::text::letters;
use regex::{Captures, Regex};
use std::sync::LazyLock;

static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\w+").expect("a valid pattern"));

/// The code, and the rows of the table. `seen` are the files in view.
pub fn write(
    all: &Declarations,
    seen: &[&String],
    functions: &[&Function],
    scalar: Option<Scalar>,
) -> (String, String) {
    let (mut code, mut rows) = (String::new(), String::new());
    if scalar == Some(Scalar::Text) && functions.iter().any(|it| !it.callable.generics.is_empty()) {
        code += "#include <string>\n";
    }
    for plain in all
        .structs
        .iter()
        .filter(|it| seen.contains(&&it.callable.file))
    {
        code += &fields(plain, all);
    }

    for (number, function) in functions.iter().enumerate() {
        let callable = &function.callable;
        let mut own = with_own_int(&signature(function, number), all, seen);
        for count in callable.required..=callable.parameters.len() {
            let name = format!("fairmark_call_{number}_{count}");
            own += &adapter(function, number, count, &name);
            let count = count + usize::from(callable.role == Role::Method);
            for entry in [&callable.entry, &exact_entry(callable)] {
                rows += &format!("{{\"{entry}\", {count}, {name}}},\n");
            }
        }
        code += &concrete(&own, &callable.generics, scalar);
    }
    (code, rows)
}

/// `#define int long long` is undone before the adapters, but holds for a student's signature.
fn with_own_int(code: &str, all: &Declarations, seen: &[&String]) -> String {
    let mut macros = all.typedefs.iter();
    let Some((_, _, CType::Named(meaning))) =
        macros.find(|it| it.1 == "int" && seen.contains(&&it.0))
    else {
        return code.to_owned();
    };
    let replaced = WORD.replace_all(code, |word: &Captures| match &word[0] {
        "int" => meaning.clone(),
        other => other.to_owned(),
    });
    replaced.into_owned()
}

/// The name of one overload.
pub fn exact_entry(callable: &Callable) -> String {
    format!("{}@{}", callable.entry, callable.line)
}

fn concrete(code: &str, generics: &[String], scalar: Option<Scalar>) -> String {
    let scalar = match scalar {
        Some(Scalar::Text) => "::std::string",
        Some(Scalar::Float) => "double",
        Some(Scalar::Int) | None => "long long",
    };
    let replaced = WORD.replace_all(code, |word: &Captures| {
        let is_generic = generics.iter().any(|it| *it == word[0]);
        if is_generic { scalar } else { &word[0] }.to_owned()
    });
    replaced.into_owned()
}

/// Such as `::geometry::`.
fn path(namespaces: &[String]) -> String {
    namespaces
        .iter()
        .fold("::".into(), |path, name| path + name + "::")
}

/// How the driver visits a struct's fields. Of a class with private ones, it asks the getters.
fn fields(own: &Struct, all: &Declarations) -> String {
    let (path, name) = (path(&own.namespaces), &own.callable.name);
    let mut visits = Vec::from_iter(own.public_names.iter().map(|it| (it.clone(), it.clone())));
    for function in &all.functions {
        let method = &function.callable;
        let label = letters(&method.name);
        let label = label.strip_prefix("get").unwrap_or(&label);
        let is_of_field = own
            .private_names
            .iter()
            .any(|it| letters(&plain_field(it)) == label || function.returned.as_ref() == Some(it));
        let is_own = method.role == Role::Method && method.owner.as_ref() == Some(name);
        if is_own && is_of_field && method.parameters.is_empty() && !method.is_void {
            visits.push((label.to_owned(), format!("{}()", method.name)));
        }
    }
    if visits.is_empty() || !own.callable.generics.is_empty() {
        return String::new();
    }

    let (count, is_plain) = (visits.len(), own.private_names.is_empty());
    let visits = visits.iter();
    let visits: String = visits
        .map(|(label, member)| format!("fairmark_visit(\"{label}\", fairmark_object.{member}); "))
        .collect();
    format!(
        "template <> struct fairmark_fields< {path}{name}> {{\n\
         \x20 enum {{ fairmark_count = {count}, fairmark_is_plain = {is_plain} }};\n\
         \x20 static const char *fairmark_name() {{ return \"{name}\"; }}\n\
         \x20 template <class fairmark_S, class fairmark_V>\n\
         \x20 static void fairmark_each(fairmark_S &fairmark_object, fairmark_V &fairmark_visit) {{\n\
         \x20   {visits}\n  }}\n}};\n"
    )
}

/// The parameters as a type, written where their own types are in scope.
fn signature(function: &Function, number: usize) -> String {
    let parameters = Vec::from_iter(function.parameters.iter().map(|it| it.text.as_str()));
    let parameters = parameters.join(", ");
    let is_scope = |class: &&String| !parameters.is_empty() && !class.is_empty();
    let base = function.class.as_ref().filter(is_scope);
    let base = base.map_or(String::new(), |class| {
        format!(" : fairmark_calls::Scope<{class} >::type")
    });

    let opened = function.namespaces.iter();
    let opened: String = opened.map(|name| format!("namespace {name} {{ ")).collect();
    let closed = "} ".repeat(function.namespaces.len());
    format!(
        "{opened}namespace {{ struct fairmark_signature_{number}{base} {{ \
         typedef void fairmark_type({parameters}); }}; }} {closed}\n"
    )
}

/// For a call with so many arguments.
fn adapter(function: &Function, number: usize, count: usize, name: &str) -> String {
    let (callable, path) = (&function.callable, path(&function.namespaces));
    let class = format!("{path}{}", function.class.as_deref().unwrap_or_default());
    let signature = format!("{path}fairmark_signature_{number}::fairmark_type");

    let mut types =
        Vec::from_iter((0..count).map(|it| format!("fairmark_calls::Nth< {signature}, {it}>")));
    if callable.role == Role::Method {
        types.insert(0, format!("{class} &"));
    }
    let (mut taken, mut arguments) = (String::new(), Vec::new());
    for (place, of_type) in types.iter().enumerate() {
        taken += &format!(
            "  fairmark_calls::Argument< {of_type} > fairmark_{place};\n\
             \x20 if (!fairmark_take(fairmark_{place}, fairmark_in[{place}])) return 0;\n"
        );
        arguments.push(format!("fairmark_pass(fairmark_{place})"));
    }

    let callee = match (callable.role, &function.class) {
        (Role::Method, _) => format!("{}.{}", arguments.remove(0), callable.name),
        (_, Some(_)) => format!("{class}::{}", callable.name),
        (_, None) => format!("{path}{}", callable.name),
    };
    let arguments = arguments.join(", ");
    let call = match &function.returns {
        _ if callable.role == Role::Constructor && callable.header.is_empty() => {
            format!("if (!fairmark_make< {class} >(fairmark_out)) return 0")
        }
        _ if callable.role == Role::Constructor => {
            format!("fairmark_own(fairmark_out, new {class}({arguments}))")
        }
        CType::Named(name) if name == "void" => format!("{callee}({arguments})"),
        CType::Reference => format!("fairmark_refer(fairmark_out, {callee}({arguments}))"),
        _ => format!("fairmark_own(fairmark_out, new auto({callee}({arguments})))"),
    };
    format!(
        "static int {name}(fairmark_slot **fairmark_in, fairmark_slot *fairmark_out) {{\n\
         {taken}  {call};\n  return 1;\n}}\n"
    )
}
