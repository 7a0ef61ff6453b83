//! Writes the C through which the driver calls functions: a shape for each type, which says how to
//! lay a value out, and an adapter for each function.

use super::declarations::Declarations;
use super::declarator::CType;
use super::reader::{Function, Struct};
use std::collections::BTreeMap;

/// A typedef may lead to another. This ends a circle of them.
const MAX_TYPEDEFS: usize = 32;

/// The words of the types of numbers. So is each name that ends in `_t`.
const NUMBERS: &str = "_Bool bool char double float int long short signed unsigned";

struct Writer<'a> {
    typedefs: BTreeMap<&'a str, &'a CType>,
    structs: Vec<&'a Struct>,
    /// The number of each shape so far.
    shapes: BTreeMap<CType, usize>,
    code: String,
}

/// The code, and a row of the table for each function. `seen` are the files in view.
pub fn write(all: &Declarations, seen: &[&String], functions: &[&Function]) -> (String, String) {
    let typedefs = all
        .typedefs
        .iter()
        .filter(|(file, ..)| seen.contains(&file));
    let structs = all
        .structs
        .iter()
        .filter(|it| seen.contains(&&it.callable.file));
    let mut writer = Writer {
        typedefs: typedefs
            .map(|(_, name, meaning)| (name.as_str(), meaning))
            .collect(),
        structs: structs.collect(),
        shapes: BTreeMap::new(),
        code: String::new(),
    };

    let mut rows = String::new();
    for (number, function) in functions.iter().enumerate() {
        if let Some(adapter) = writer.adapter(function, number) {
            writer.code += &adapter;
            let (entry, count) = (&function.callable.entry, function.parameters.len());
            rows += &format!("{{\"{entry}\", {count}, fairmark_call_{number}}},\n");
        }
    }
    (writer.code, rows)
}

impl Writer<'_> {
    /// `None` if the driver cannot make its arguments.
    fn adapter(&mut self, function: &Function, number: usize) -> Option<String> {
        let (mut taken, mut arguments) = (String::new(), Vec::new());
        for (place, parameter) in function.parameters.iter().enumerate() {
            let of_type = self.as_passed(&parameter.of_type, function);
            let shape = self.shape(&of_type);
            let is_constant = u8::from(parameter.text.contains("const"));
            taken += &format!(
                "  if (!(fairmark_at[{place}] = \
                 fairmark_take(fairmark_in[{place}], {shape}, {is_constant}))) return 0;\n"
            );
            arguments.push(format!(
                "*({} *)fairmark_at[{place}]",
                self.spelling(&of_type)?
            ));
        }

        let mut call = format!("({})({})", function.callable.name, arguments.join(", "));
        let returns = self.resolved(&function.returns);
        if returns != CType::Named("void".into()) {
            let (spelling, shape) = (self.spelling(&returns)?, self.shape(&returns));
            let cast = if spelling == "void *" { "(void *)" } else { "" };
            call = format!(
                "{{ {spelling} fairmark_result = {cast}{call}; \
                 fairmark_keep(fairmark_out, {shape}, &fairmark_result); }}"
            );
        }
        Some(format!(
            "static int fairmark_call_{number}(fairmark_slot **fairmark_in, \
             fairmark_slot *fairmark_out) {{\n\
             \x20 void *fairmark_at[{}];\n{taken}  {call};\n  return 1;\n}}\n",
            function.parameters.len() + 1
        ))
    }

    /// An array is passed as a pointer. The length of its rows may be another parameter's value.
    fn as_passed(&self, of_type: &CType, function: &Function) -> CType {
        let (CType::Array(mut item, _) | CType::Pointer(mut item)) = self.resolved(of_type) else {
            return self.resolved(of_type);
        };
        if let CType::Array(_, length) = item.as_mut()
            && function.parameters.iter().any(|it| it.name == *length)
        {
            length.clear();
        }
        CType::Pointer(item)
    }

    /// With no typedef at its top.
    fn resolved<'t>(&'t self, mut of_type: &'t CType) -> CType {
        for _ in 0..MAX_TYPEDEFS {
            match of_type {
                CType::Named(name) if self.typedefs.contains_key(name.as_str()) => {
                    of_type = self.typedefs[name.as_str()];
                }
                _ => break,
            }
        }
        of_type.clone()
    }

    fn struct_of(&self, key: &str) -> Option<&Struct> {
        self.structs.iter().copied().find(|it| it.key == key)
    }

    /// A type of the same size and layout that can stand before a name.
    fn spelling(&self, of_type: &CType) -> Option<String> {
        match self.resolved(of_type) {
            CType::Pointer(_) => Some("void *".into()),
            CType::Named(name) if is_number(&name) => Some(name),
            CType::Named(name) if name.starts_with("struct #") => {
                Some(self.struct_of(&name)?.callable.name.clone())
            }
            CType::Named(name) => self.struct_of(&name).map(|it| it.key.clone()),
            CType::Array(..) | CType::Reference | CType::Function => None,
        }
    }

    /// An expression for the size of a type.
    fn size(&self, of_type: &CType) -> String {
        match (self.resolved(of_type), self.spelling(of_type)) {
            (CType::Array(item, length), _) => format!("({length} + 0) * {}", self.size(&item)),
            (_, Some(spelling)) => format!("sizeof({spelling})"),
            (_, None) => "0".into(),
        }
    }

    /// The address of a type's shape, which is written if it is new.
    fn shape(&mut self, of_type: &CType) -> String {
        let of_type = self.resolved(of_type);
        if let Some(number) = self.shapes.get(&of_type) {
            return format!("&fairmark_shape_{number}");
        }
        let name = format!("fairmark_shape_{}", self.shapes.len());
        self.shapes.insert(of_type.clone(), self.shapes.len());
        // A struct may lead back to itself.
        self.code += &format!("static const fairmark_shape {name};\n");

        let size = self.size(&of_type);
        let parts = match &of_type {
            CType::Named(number) if is_number(number) => {
                format!("FAIRMARK_SORT_OF({number}), {size}")
            }
            CType::Pointer(item) => format!("'*', {size}, \"\", 0, {}", self.shape(item)),
            CType::Array(item, length) => {
                format!("'l', {size}, \"\", {length} + 0, {}", self.shape(item))
            }
            CType::Named(key) => format!("'r', {size}, {}", self.fields(key, &name)),
            CType::Reference | CType::Function => "'r', 0, \"function\"".into(),
        };
        self.code += &format!("static const fairmark_shape {name} = {{{parts}}};\n");
        format!("&{name}")
    }

    /// The rest of a struct's shape. It has no fields if they are not in view.
    fn fields(&mut self, key: &str, shape: &str) -> String {
        let found = self
            .struct_of(key)
            .map(|it| (it.callable.name.clone(), it.fields.clone()));
        let spelling = self.spelling(&CType::Named(key.into())).unwrap_or_default();
        let (name, fields) = found.unwrap_or_default();
        let tag = key.trim_start_matches("struct ");
        let tag = if tag.starts_with('#') { &name } else { tag };

        let mut rows = String::new();
        for (field, of_type) in &fields {
            let shape = self.shape(of_type);
            rows += &format!("{{\"{field}\", __builtin_offsetof({spelling}, {field}), {shape}}}, ");
        }
        self.code += &format!("static const fairmark_field {shape}_fields[] = {{{rows}{{0}}}};\n");
        format!("{tag:?}, {}, 0, {shape}_fields, {name:?}", fields.len())
    }
}

fn is_number(name: &str) -> bool {
    let is_word_of_number = |word| NUMBERS.split(' ').any(|it| it == word);
    name.split(' ').all(is_word_of_number) || (name.ends_with("_t") && !name.contains(' '))
}
