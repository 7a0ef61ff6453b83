//! The JSON Schema of a spec, generated from the types that read it.

use super::Keys;
use crate::spec::{CheckTable, SpecTable};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

pub fn spec_schema() -> String {
    let mut generator = SchemaSettings::draft2020_12().into_generator();
    let common = CheckTable::json_schema(&mut generator).to_value();
    let kind = |(name, schema): (&str, schemars::Schema)| {
        let mut schema = schema.to_value();
        for (key, value) in common["properties"].as_object().into_iter().flatten() {
            schema["properties"][key] = value.clone();
        }
        schema["properties"]["kind"] = json!({"const": name});
        let required = schema["required"].as_array().into_iter().flatten().cloned();
        schema["required"] = required.chain([json!("kind")]).collect::<Value>();
        schema
    };
    let kinds: Vec<Value> = Keys::schemas(&mut generator)
        .into_iter()
        .map(kind)
        .collect();
    generator
        .definitions_mut()
        .insert("Check".into(), json!({"oneOf": kinds}));
    format!(
        "{:#}\n",
        generator.into_root_schema_for::<SpecTable>().to_value()
    )
}
