//! Tests of the `fairmark` command, run as a user runs it.

mod architecture;
mod class;
mod docs;
mod engine;
mod fairness;
mod faults_core;
mod faults_course;
mod faults_folder;
mod faults_output;
mod faults_policy;
mod formats;
mod harness;
mod host;
mod limits;
mod mishaps;
mod pages;
mod probes;
mod regrade;
mod sandbox;
mod source_rules;
mod specs;
mod students;
mod tokens;
mod toolchains;
mod verify;
