//! Runs the real program in a folder of its own.

use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

pub struct Lab(tempfile::TempDir);

impl Lab {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, line: &str) -> Command {
        let mut words = program().into_iter();
        let mut command = Command::new(words.next().unwrap());
        command
            .args(words)
            .args(line.split_whitespace())
            .current_dir(self.0.path())
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY");
        command
    }

    /// Standard output and standard error, after checking the exit status.
    #[track_caller]
    pub fn call(&self, line: &str, status: i32) -> (String, String) {
        let output = self.command(line).output().unwrap();
        let [out, error] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "{line}\n{out}\n{error}");
        (out, error)
    }

    #[track_caller]
    pub fn json(&self, line: &str, status: i32) -> Value {
        serde_json::from_str(&self.call(&format!("{line} --json"), status).0).unwrap()
    }

    /// The command is refused, with a message that has all these words.
    #[track_caller]
    pub fn refuses(&self, line: &str, words: &[&str]) {
        let (out, error) = self.call(line, 2);
        assert!(out.is_empty() && words.iter().all(|word| error.contains(word)), "{line}: {error}");
    }
}

/// The words that start the program. A build for another processor names its emulator in `CUSHIONLAB_EMULATOR`.
pub fn program() -> Vec<String> {
    std::env::var("CUSHIONLAB_EMULATOR").into_iter().chain([env!("CARGO_BIN_EXE_cushionlab").into()]).collect()
}

/// A file in the project.
pub fn project(path: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A file of the data that may not be redistributed.
pub fn outside_data(path: &str) -> Vec<u8> {
    let folder =
        std::env::var_os("CUSHIONLAB_DATA").expect("CUSHIONLAB_DATA names the folder with measured/ and samples/");
    std::fs::read(PathBuf::from(folder).join(path)).unwrap()
}
