//! The tests from outside: through the program, or the library's public interface. They share one binary, since each
//! binary takes long to link.

#![allow(clippy::unwrap_used, reason = "helpers of tests")]

mod filming;
mod lab;

mod batch;
mod calibration;
mod commands;
mod driving;
mod embedding;
mod exports;
mod foreign;
mod game;
mod import;
mod layers;
mod library;
mod limits;
mod logs;
mod measured;
mod ordinary;
mod presets;
mod safety;
mod scripts;
mod stored;
mod surfaces;
mod tables;
mod targets;
mod translation;
mod untidy;
mod video;
