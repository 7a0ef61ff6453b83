//! Something that a case can call, as a source file declares it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Callable {
    pub role: Role,
    /// A constructor has its type's.
    pub name: String,
    /// The type that it belongs to.
    pub owner: Option<String>,
    /// The name by which the driver knows it.
    pub entry: String,
    /// The type of each, in the language's own words. A method's object is not among them.
    pub parameters: Vec<String>,
    /// As far as they are known. A struct has those of its fields.
    pub parameter_names: Vec<String>,
    /// Of a constructor: the field that each parameter seems to set.
    pub fields_set: Vec<String>,
    /// How many of them have no default.
    pub required: usize,
    pub returns: String,
    /// It never returns a value.
    pub is_void: bool,
    /// The names of its own and its owner's type parameters.
    pub generics: Vec<String>,
    /// Its declaration without the body, on one line.
    pub header: String,
    pub file: String,
    pub line: u32,
}

/// What is kept of the course's own declaration, also in a handout.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Signature {
    role: Role,
    owner: Option<String>,
    parameters: Vec<String>,
    parameter_names: Vec<String>,
    fields_set: Vec<String>,
    required: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// It is called without an object, whether or not it has an owner.
    #[default]
    Function,
    Method,
    Constructor,
    /// A struct, which can be made of its fields.
    Type,
    /// A member of a class in C++, which no case can call.
    Private,
}

impl Callable {
    /// A method is found from its object, when it is called.
    pub fn entry_of_method(name: &str) -> String {
        format!(".{name}")
    }

    pub fn takes(&self, arguments: usize) -> bool {
        (self.required..=self.parameters.len()).contains(&arguments)
    }

    pub fn signature(&self) -> Signature {
        Signature {
            role: self.role,
            owner: self.owner.clone(),
            parameters: self.parameters.clone(),
            parameter_names: self.parameter_names.clone(),
            fields_set: self.fields_set.clone(),
            required: self.required,
        }
    }
}

impl Signature {
    pub fn callable(&self, name: &str) -> Callable {
        Callable {
            role: self.role,
            name: name.to_owned(),
            owner: self.owner.clone(),
            parameters: self.parameters.clone(),
            parameter_names: self.parameter_names.clone(),
            fields_set: self.fields_set.clone(),
            required: self.required,
            ..Callable::default()
        }
    }
}

/// The field that a constructor, of these tokens, sets to each parameter: as in `x = a` or `x(a)`.
/// Failing that, the parameter's own name.
pub fn fields_set_to(parameters: &[String], tokens: &[&str]) -> Vec<String> {
    let each = parameters.iter();
    each.map(|name| field_set_to(name, tokens)).collect()
}

fn field_set_to(parameter: &str, tokens: &[&str]) -> String {
    let setting = tokens.windows(4).find(|it| {
        let is_set = matches!((it[1], it[3]), ("(", ")") | ("{", "}"))
            || (it[1] == "=" && !"+-*/.[".contains(it[3]));
        is_set && it[2] == parameter && it[0].starts_with(|c: char| c.is_lowercase() || c == '_')
    });
    plain_field(setting.map_or(parameter, |it| it[0]))
}

/// The name of a field without the marks of a private one, as in `m_x`, `myX` or `x_`.
pub fn plain_field(name: &str) -> String {
    let snake = snake_case(name);
    let plain = snake.strip_prefix("m_").or(snake.strip_prefix("my_"));
    plain.unwrap_or(&snake).trim_matches('_').to_owned()
}

/// `countWords` as `count_words`.
pub fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    let mut follows_lower = false;
    for c in name.chars() {
        if c.is_uppercase() && follows_lower {
            snake.push('_');
        }
        follows_lower = c.is_lowercase() || c.is_numeric();
        snake.extend(c.to_lowercase());
    }
    snake
}

/// `count_words` as `countWords`.
pub fn camel_case(name: &str) -> String {
    let mut words = name.split('_');
    let mut camel = words.next().unwrap_or_default().to_owned();
    for word in words {
        let mut letters = word.chars();
        camel.extend(letters.next().into_iter().flat_map(char::to_uppercase));
        camel.extend(letters);
    }
    camel
}
