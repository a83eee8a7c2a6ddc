//! The `stackbook` command, used as a student or a teacher would.

mod grading;
#[cfg(unix)]
mod leaks;
#[cfg(target_os = "linux")]
mod limits;
mod manual;
mod mistakes;
mod notebooks;
mod running;
mod saved_as;
#[cfg(windows)]
mod windows;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

struct Folder(tempfile::TempDir);

struct Done {
    status: i32,
    stdout: String,
    stderr: String,
}

fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

impl Folder {
    fn new() -> Folder {
        Folder(tempfile::tempdir().unwrap())
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    fn notebook(&self, name: &str, cells: &[&str]) {
        let cell = |source| json!({"cell_type": "code", "source": source, "metadata": {}, "outputs": [], "execution_count": null});
        let cells: Vec<Value> = cells.iter().map(cell).collect();
        self.write(
            name,
            json!({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}).to_string(),
        );
    }

    fn run(&self, line: &str) -> Done {
        self.run_with(Command::new(env!("CARGO_BIN_EXE_stackbook")), line)
    }

    /// `$PROJECT` in a word stands for the project's folder.
    fn run_with(&self, mut command: Command, line: &str) -> Done {
        let words =
            line.split(' ').map(|word| word.replace("$PROJECT", env!("CARGO_MANIFEST_DIR")));
        let output = command.args(words).current_dir(self.0.path()).output().unwrap();
        let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned();
        Done {
            status: output.status.code().unwrap_or_else(|| panic!("{line}: {output:?}")),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    fn succeed(&self, line: &str) -> String {
        let done = self.run(line);
        assert_eq!(done.status, 0, "{line}\n{}{}", done.stdout, done.stderr);
        done.stdout
    }
}
