//! Values as fairmark sends and takes them, and Rust's own types as such values.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, LinkedList, VecDeque};
use std::fmt::{self, Display};
use std::hash::Hash;

#[derive(Clone, Default)]
pub enum Value {
    #[default]
    Null,
    /// A letter for its sort, and its text.
    Word(char, String),
    /// A record's items are its name, and then each field's name and value.
    Group(char, Vec<Value>),
}

pub trait Show {
    fn show(&self) -> Value;
}

pub trait Read: Sized {
    /// `None` if the value cannot be of this type.
    fn read(value: &Value) -> Option<Self>;
}

impl Value {
    pub fn parse(words: &mut dyn Iterator<Item = &str>) -> Option<Value> {
        let word = words.next()?;
        let (sort, rest) = (word.chars().next()?, word.get(1..)?);
        Some(match sort {
            'n' => Value::Null,
            's' => {
                let pairs = (0..rest.len()).step_by(2);
                let bytes = pairs.filter_map(|at| u8::from_str_radix(&rest[at..at + 2], 16).ok());
                Value::Word(sort, String::from_utf8(bytes.collect()).ok()?)
            }
            'l' | 'u' | 'z' | 'm' | 'r' => {
                let items = (0..rest.parse::<usize>().ok()?).map(|_| Value::parse(words));
                Value::Group(sort, items.collect::<Option<_>>()?)
            }
            _ => Value::Word(sort, rest.into()),
        })
    }

    pub fn items(&self) -> &[Value] {
        match self {
            Value::Group(_, items) => items,
            _ => &[],
        }
    }

    /// With the value of each slot that it names.
    pub fn filled(&self, slot: &dyn Fn(usize) -> Value) -> Value {
        match self {
            Value::Word('@', number) => number.parse().map_or(Value::Null, slot),
            Value::Group(sort, items) => {
                Value::Group(*sort, items.iter().map(|it| it.filled(slot)).collect())
            }
            other => other.clone(),
        }
    }

    pub fn opaque(name: &str) -> Value {
        Value::Word('o', format!("<{name} object>"))
    }

    pub fn record(name: &str, fields: Vec<(&str, Value)>) -> Value {
        let fields = fields.into_iter();
        let items = fields.flat_map(|(field, value)| [field.show(), value]);
        Value::Group('r', std::iter::once(name.show()).chain(items).collect())
    }

    /// Of a struct with `count` fields: the one that has this name, or that stands at this place.
    pub fn field<T: Read>(&self, name: &str, place: usize, count: usize) -> Option<T> {
        let pairs = match self {
            Value::Group('u', items) if items.len() == count => return T::read(&items[place]),
            Value::Group('r', items) => items.get(1..)?,
            Value::Group('m', items) => items,
            _ => return None,
        };
        let pairs: Vec<&[Value]> = pairs.chunks(2).collect();
        let is_named = |pair: &[Value], name| String::read(&pair[0]).is_some_and(|it| it == name);
        let by_name = pairs.iter().find(|pair| is_named(pair, name));
        let pair = by_name.or(pairs.get(place).filter(|pair| is_named(pair, "")))?;
        if pairs.len() != count {
            return None;
        }
        T::read(&pair[1])
    }

    fn sequence<T: Read, C: FromIterator<T>>(&self) -> Option<C> {
        match self {
            Value::Group(sort, items) if "luz".contains(*sort) || items.is_empty() => {
                items.iter().map(T::read).collect()
            }
            _ => None,
        }
    }

    fn entries<K: Read, V: Read, C: FromIterator<(K, V)>>(&self) -> Option<C> {
        let Value::Group('m', items) = self else {
            return None;
        };
        let entries = items.chunks(2);
        entries
            .map(|it| Some((K::read(&it[0])?, V::read(&it[1])?)))
            .collect()
    }
}

impl Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Null => f.write_str("n"),
            Value::Word(sort @ ('s' | 'o'), text) => {
                write!(f, "{sort}")?;
                text.bytes().try_for_each(|byte| write!(f, "{byte:02x}"))
            }
            Value::Word(sort, text) => write!(f, "{sort}{text}"),
            Value::Group(sort, items) => {
                write!(f, "{sort}{}", items.len())?;
                items.iter().try_for_each(|item| write!(f, " {item}"))
            }
        }
    }
}

macro_rules! words {
    ($sort:literal from $sorts:literal: $($kind:ty),*) => {$(
        impl Show for $kind {
            fn show(&self) -> Value {
                Value::Word($sort, self.to_string())
            }
        }

        impl Read for $kind {
            fn read(value: &Value) -> Option<$kind> {
                match value {
                    Value::Word(sort, text) if $sorts.contains(*sort) => text.parse().ok(),
                    _ => None,
                }
            }
        }
    )*};
}

words!('i' from "i": i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize);
words!('d' from "idg": f64);
words!('g' from "idg": f32);
words!('s' from "s": String, char);

macro_rules! sequences {
    ($($sort:literal $kind:ident $(: $($bound:ident)+)?,)*) => {$(
        impl<T: Show> Show for $kind<T> {
            fn show(&self) -> Value {
                Value::Group($sort, self.iter().map(T::show).collect())
            }
        }

        impl<T: Read $($(+ $bound)+)?> Read for $kind<T> {
            fn read(value: &Value) -> Option<Self> {
                value.sequence::<T, Self>()
            }
        }
    )*};
}

sequences!('l' Vec, 'l' VecDeque, 'l' LinkedList, 'z' HashSet: Eq Hash, 'z' BTreeSet: Ord,);

macro_rules! maps {
    ($($kind:ident: $($bound:ident)+,)*) => {$(
        impl<K: Show, V: Show> Show for $kind<K, V> {
            fn show(&self) -> Value {
                Value::Group('m', self.iter().flat_map(|(k, v)| [k.show(), v.show()]).collect())
            }
        }

        impl<K: Read $(+ $bound)+, V: Read> Read for $kind<K, V> {
            fn read(value: &Value) -> Option<Self> {
                value.entries::<K, V, Self>()
            }
        }
    )*};
}

maps!(HashMap: Eq Hash, BTreeMap: Ord,);

macro_rules! tuples {
    ($($count:literal: $($kind:ident $place:tt)+,)*) => {$(
        impl<$($kind: Show),+> Show for ($($kind,)+) {
            fn show(&self) -> Value {
                Value::Group('u', vec![$(self.$place.show()),+])
            }
        }

        impl<$($kind: Read),+> Read for ($($kind,)+) {
            fn read(value: &Value) -> Option<Self> {
                match value {
                    Value::Group('u' | 'l', items) if items.len() == $count => {
                        Some(($($kind::read(&items[$place])?,)+))
                    }
                    _ => None,
                }
            }
        }
    )*};
}

tuples!(
    1: A 0,
    2: A 0 B 1,
    3: A 0 B 1 C 2,
    4: A 0 B 1 C 2 D 3,
    5: A 0 B 1 C 2 D 3 E 4,
    6: A 0 B 1 C 2 D 3 E 4 F 5,
);

impl Show for () {
    fn show(&self) -> Value {
        Value::Null
    }
}

impl Read for () {
    fn read(value: &Value) -> Option<()> {
        matches!(value, Value::Null).then_some(())
    }
}

impl Show for bool {
    fn show(&self) -> Value {
        Value::Word(if *self { 't' } else { 'f' }, String::new())
    }
}

impl Read for bool {
    fn read(value: &Value) -> Option<bool> {
        match value {
            Value::Word(sort @ ('t' | 'f'), _) => Some(*sort == 't'),
            _ => None,
        }
    }
}

impl Show for str {
    fn show(&self) -> Value {
        Value::Word('s', self.into())
    }
}

impl<T: Show> Show for [T] {
    fn show(&self) -> Value {
        Value::Group('l', self.iter().map(T::show).collect())
    }
}

impl<T: Show, const N: usize> Show for [T; N] {
    fn show(&self) -> Value {
        self[..].show()
    }
}

impl<T: Read, const N: usize> Read for [T; N] {
    fn read(value: &Value) -> Option<[T; N]> {
        Vec::read(value)?.try_into().ok()
    }
}

impl<T: Show> Show for Option<T> {
    fn show(&self) -> Value {
        self.as_ref().map_or(Value::Null, T::show)
    }
}

impl<T: Read> Read for Option<T> {
    fn read(value: &Value) -> Option<Option<T>> {
        match value {
            Value::Null => Some(None),
            _ => T::read(value).map(Some),
        }
    }
}

impl<T: Show + ?Sized> Show for Box<T> {
    fn show(&self) -> Value {
        T::show(self)
    }
}

impl<T: Read> Read for Box<T> {
    fn read(value: &Value) -> Option<Box<T>> {
        T::read(value).map(Box::new)
    }
}

impl<T: Show + ?Sized> Show for &T {
    fn show(&self) -> Value {
        T::show(self)
    }
}

impl<T: Show + ?Sized> Show for &mut T {
    fn show(&self) -> Value {
        T::show(self)
    }
}

// What a reference inside an argument points to lives for as long as the process.

impl Read for &'static str {
    fn read(value: &Value) -> Option<Self> {
        Some(String::read(value)?.leak())
    }
}

impl<T: Read> Read for &'static [T] {
    fn read(value: &Value) -> Option<Self> {
        Some(Vec::read(value)?.leak())
    }
}

impl<T: Read> Read for &'static T {
    fn read(value: &Value) -> Option<Self> {
        Some(Box::leak(Box::read(value)?))
    }
}
