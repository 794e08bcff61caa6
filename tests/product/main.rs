//! Tests of the whole program, through its command line and its window. A module to a topic.
#![allow(clippy::unwrap_used)]

mod arena;
mod attachments;
mod attack_kinds;
mod background;
mod baseline;
mod bestiary;
mod bodies;
mod borrowing;
mod browser_extensions;
mod building;
mod campaign;
mod cli;
mod cli_monsters;
mod command;
mod corpus;
mod crashes;
mod creature;
mod documents;
mod exports;
mod extremes;
mod fairness;
mod faults;
mod game;
mod game_files;
mod groups;
mod habits;
mod harness;
mod imports;
mod inspector;
mod limits;
mod lod;
mod logic;
mod monkey;
mod monsters;
mod new_names;
mod outside_edits;
#[path = "../../core/tests/common/packing.rs"]
mod packing;
mod panics;
mod playtest;
mod posing;
mod problems;
mod recipes;
mod released;
mod renaming_everything;
mod rendering;
mod scripts;
mod seeing;
mod sounds;
mod source;
mod stage;
mod stale_exports;
mod story;
mod surfaces;
mod tables;
mod terrain;
mod timeline;
mod variants;
mod window;
mod world_assets;
mod world_handling;
mod world_motion;
mod worlds;

/// The `ozforge` program, for [`command::ozforge`] and [`ozforge_tests::RealWindow`].
const PROGRAM: &str = env!("CARGO_BIN_EXE_ozforge-under-test");
