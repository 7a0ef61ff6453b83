//! The JSON Schema of a spec, generated from the types that read it.

use super::case::Keys;
use crate::spec::{CheckTable, SpecTable};
use schemars::generate::SchemaSettings;
use schemars::transform::{RecursiveTransform, Transform};
use schemars::{JsonSchema, Schema};
use serde_json::{Value, json};

pub fn spec_schema() -> String {
    let mut generator = SchemaSettings::draft2020_12().into_generator();
    let common = CheckTable::json_schema(&mut generator).to_value();

    let mut kinds = Vec::new();
    for (name, own) in Keys::schemas(&mut generator) {
        kinds.push(whole_table(name, own.to_value(), &common));
    }
    let definitions = generator.definitions_mut();
    definitions.insert("Check".into(), json!({"oneOf": kinds}));

    let mut schema = generator.into_root_schema_for::<SpecTable>();
    RecursiveTransform(unwrap_description).transform(&mut schema);
    format!("{:#}\n", schema.to_value())
}

/// The schema of a table of one kind: its own keys, and those that all kinds have.
fn whole_table(kind: &str, mut schema: Value, common: &Value) -> Value {
    for (key, value) in common["properties"].as_object().into_iter().flatten() {
        schema["properties"][key] = value.clone();
    }
    schema["properties"]["kind"] = json!({"const": kind});

    let mut required = schema["required"].as_array().cloned().unwrap_or_default();
    required.push(json!("kind"));
    schema["required"] = Value::Array(required);
    schema
}

/// A description is a doc comment, whose line breaks mean nothing to an editor's pop-up.
fn unwrap_description(schema: &mut Schema) {
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description = description.replace('\n', " ");
    }
}
