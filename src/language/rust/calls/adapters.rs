//! Writes the module that is added to a Rust file, through which the driver calls its functions.

use super::items::{ANY_SCALAR, Function, Items, OwnType, Parts};
use crate::language::calls::{Order, Scalar, type_arguments};
use regex::{Captures, Regex};
use std::collections::BTreeSet;
use std::sync::LazyLock;

pub const MODULE: &str = "fairmark_adapters";

/// How that module names the file's own.
pub const PARENT: &str = "super";

/// The words of the types that the driver can read and show.
const KNOWN: &str = "i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64 bool char str \
    String Vec VecDeque LinkedList HashMap BTreeMap HashSet BTreeSet Option Box mut static std \
    collections crate super";

static WORD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"'?\b[[:alpha:]_]\w*").expect("a valid pattern"));

static ANY_STRING: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("impl (AsRef<str>|Into<String>)").expect("a valid pattern"));

/// An array's length, which may be any expression.
static LENGTH: LazyLock<Regex> = LazyLock::new(|| Regex::new(r";[^\]]*").expect("a valid pattern"));

pub struct Writer<'a> {
    order: &'a Order<'a>,
    /// With the hand-in's own types, and its aliases of such types.
    known: BTreeSet<String>,
}

impl<'a> Writer<'a> {
    /// For the files of one crate.
    pub fn new(order: &'a Order, files: &[&Items]) -> Writer<'a> {
        let mut writer = Writer {
            order,
            known: KNOWN.split_whitespace().map(String::from).collect(),
        };
        for own in files.iter().flat_map(|items| &items.types) {
            if own.callable.generics.is_empty() || order.scalar().is_some() {
                writer.known.insert(own.callable.name.clone());
            }
        }
        for (name, meaning) in files.iter().flat_map(|items| &items.aliases) {
            if writer.is_known(meaning) {
                writer.known.insert(name.clone());
            }
        }
        writer
    }

    /// `submodules` are those that have such a module too.
    pub fn module(&self, items: &Items, submodules: &[&String]) -> String {
        let mut types = String::new();
        if !self.order.is_bare() {
            types.extend(items.types.iter().filter_map(|it| self.conversions(it)));
        }
        let functions = items.functions.iter();
        let wanted = functions.filter(|it| self.order.wants(&it.callable));
        let adapters: String = wanted.filter_map(|it| self.adapter(it)).collect();
        let inner = submodules.iter();
        let inner: String = inner
            .map(|it| format!(", {PARENT}::{it}::{MODULE}::all()"))
            .collect();

        format!(
            "\n#[allow(warnings)]\npub(crate) mod {MODULE} {{\nuse {PARENT}::*;\n\
             use ::fairmark_calls::{{self as fairmark, WithText as _, WithoutText as _}};\n\
             use ::std::{{option::Option, result::Result as Either, vec::Vec}};\n{types}\
             pub(crate) fn all() -> Vec<fairmark::Adapter> {{\n\
             let own: Vec<fairmark::Adapter> = ::std::vec![\n{adapters}];\n\
             [own{inner}].concat()\n}}\n}}\n"
        )
    }

    fn is_known(&self, of_type: &str) -> bool {
        let without_lengths = LENGTH.replace_all(of_type, "");
        let mut words = WORD.find_iter(&without_lengths).map(|it| it.as_str());
        !of_type.contains(['*', '!'])
            && words.all(|it| it.starts_with('\'') || self.known.contains(it))
    }

    /// Without `Self`, type parameters and lifetimes.
    fn concrete(&self, of_type: &str, generics: &[String], self_type: &str) -> String {
        let scalar = match self.order.scalar() {
            Some(Scalar::Text) => "String",
            Some(Scalar::Float) => "f64",
            Some(Scalar::Int) | None => "i64",
        };
        let of_type = ANY_STRING.replace_all(of_type, "String");
        let of_type = ANY_SCALAR.replace_all(&of_type, scalar);
        let replaced = WORD.replace_all(&of_type, |word: &Captures| match &word[0] {
            "Self" => self.concrete(self_type, generics, ""),
            word if word.starts_with('\'') => "'static".into(),
            word if generics.iter().any(|it| it == word) => scalar.into(),
            word => word.into(),
        });
        replaced.into_owned()
    }

    fn conversions(&self, own: &OwnType) -> Option<String> {
        let (name, generics) = (&own.callable.name, &own.callable.generics);
        self.known.get(name)?;
        let declared = type_arguments(&own.callable.returns).into_iter();
        let arguments = declared
            .map(|it| self.concrete(it.split([':', '=']).next().unwrap_or(""), generics, ""));
        let full_name = format!("{name}<{}>", Vec::from_iter(arguments).join(", "));

        let is_plain = |(_, of_type): &(String, String)| {
            self.is_known(&self.concrete(of_type, generics, name))
        };
        let (show, read) = match &own.parts {
            Parts::Fields(fields) if !fields.is_empty() && fields.iter().all(is_plain) => {
                by_fields(name, fields)
            }
            Parts::Variants(variants) if !variants.is_empty() => by_variants(variants),
            _ => (
                format!("fairmark::Value::opaque({name:?})"),
                "Option::None".into(),
            ),
        };
        Some(format!(
            "impl fairmark::Show for {full_name} {{ fn show(&self) -> fairmark::Value {{ {show} }} }}\n\
             impl fairmark::Read for {full_name} {{ \
             fn read(fairmark_value: &fairmark::Value) -> Option<Self> {{ {read} }} }}\n"
        ))
    }

    /// `None` if the driver cannot make its arguments.
    fn adapter(&self, function: &Function) -> Option<String> {
        let callable = &function.callable;
        if callable.generics.iter().any(|it| it == "const") {
            return None;
        }
        let self_type = function.self_type.as_deref().unwrap_or_default();
        let concrete = |of_type: &str| self.concrete(of_type, &callable.generics, self_type);

        let (mut slots, mut arguments) = (String::new(), String::new());
        let parameters = Vec::from_iter(function.receiver.iter().chain(&callable.parameters));
        for (place, of_type) in parameters.iter().enumerate() {
            slots += &format!("fairmark_{place}, ");
            arguments += &format!("fairmark_{place}.{}?, ", self.taking(&concrete(of_type))?);
        }

        let name = callable
            .header
            .split("fn ")
            .nth(1)?
            .split(['<', '('])
            .next()?;
        let path = match &function.of_trait {
            _ if self_type.is_empty() => PARENT.to_owned(),
            Some(of_trait) => format!("<{} as {}>", concrete(self_type), concrete(of_trait)),
            None => format!("<{}>", concrete(self_type)),
        };
        let call = format!("unsafe {{ {path}::{name}({arguments}) }}");
        let call = if callable.header.contains("unsafe fn") {
            &call
        } else {
            &call[7..]
        };

        Some(format!(
            "({:?}, {}, |fairmark_slots| {{ let [{slots}] = fairmark_slots else {{ return None }}; \
             let fairmark_result = {call}; Some({}) }}),\n",
            callable.entry,
            parameters.len(),
            self.outcome(&concrete(&callable.returns))?
        ))
    }

    /// The method of a slot that gives an argument of this type.
    fn taking(&self, of_type: &str) -> Option<String> {
        let (method, held) = match of_type.strip_prefix('&') {
            Some(rest) => (
                "lend",
                rest.trim_start_matches("'static")
                    .trim()
                    .trim_start_matches("mut "),
            ),
            None => ("give", of_type),
        };
        let is_slice =
            held.starts_with('[') && held.len() == type_arguments(held).concat().len() + 2;
        let held = match held {
            "str" => "String".into(),
            _ if is_slice => format!("Vec<{}>", &held[1..held.len() - 1]),
            _ => held.to_owned(),
        };
        self.is_known(&held)
            .then(|| format!("{method}::<{held}>()"))
    }

    /// What becomes of a result of this type.
    fn outcome(&self, returns: &str) -> Option<String> {
        let head = returns.split('<').next().unwrap_or_default();
        let inner = type_arguments(returns)
            .into_iter()
            .next()
            .unwrap_or_default();

        if head.ends_with("Result") && !self.known.contains(head) {
            return Some(format!(
                "match fairmark_result {{ Either::Ok(fairmark_result) => {}, \
                 Either::Err(fairmark_error) => \
                 Either::Err((&fairmark::Failure(fairmark_error)).raised()) }}",
                self.outcome(&inner)?
            ));
        }
        let (of_type, result) = match inner.split_once('=') {
            Some((_, item)) if head == "impl Iterator" => (item, "Vec::from_iter(fairmark_result)"),
            _ => (returns, "fairmark_result"),
        };
        let keep = if of_type.contains(['&', '\'']) {
            "showing"
        } else {
            "owning"
        };
        self.is_known(of_type)
            .then(|| format!("Either::Ok(fairmark::Slot::{keep}({result}))"))
    }
}

/// The bodies of `show` and `read`.
fn by_fields(name: &str, fields: &[(String, String)]) -> (String, String) {
    let (mut shown, mut read) = (String::new(), String::new());
    for (place, (field, _)) in fields.iter().enumerate() {
        let label = if field.starts_with(char::is_numeric) {
            ""
        } else {
            field
        };
        shown += &format!("({label:?}, fairmark::Show::show(&self.{field})), ");
        read += &format!(
            "{field}: fairmark_value.field({field:?}, {place}, {})?, ",
            fields.len()
        );
    }
    (
        format!("fairmark::Value::record({name:?}, ::std::vec![{shown}])"),
        format!("Some(Self {{ {read} }})"),
    )
}

/// A variant is the string of its name.
fn by_variants(variants: &[String]) -> (String, String) {
    let (mut shown, mut read) = (String::new(), String::new());
    for variant in variants {
        shown += &format!("Self::{variant} => {variant:?}, ");
        read += &format!("{variant:?} => Self::{variant}, ");
    }
    (
        format!("fairmark::Show::show(match self {{ {shown} }})"),
        format!(
            "Some(match <&str as fairmark::Read>::read(fairmark_value)? {{ \
             {read}_ => return Option::None }})"
        ),
    )
}
