//! Builds `harness.c` and runs states through it.

use std::fs::{self, File};
use std::process::Command;

use tempfile::TempDir;

use crate::state::{CODE, DATA, DATA_SIZE, State};

pub struct Native {
    folder: TempDir,
}

impl Native {
    pub fn build(bitness: u32) -> Native {
        let folder = tempfile::tempdir().unwrap();
        let status = Command::new("gcc")
            .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/hardware/harness.c"))
            .args([format!("-m{bitness}"), format!("-DDATA_SIZE={DATA_SIZE}")])
            .args([format!("-DCODE={CODE}"), format!("-DDATA={DATA}")])
            .arg("-o")
            .arg(folder.path().join("harness"))
            .status();
        assert!(status.expect("gcc is needed").success(), "gcc -m{bitness} failed");
        Native { folder }
    }

    pub fn step<'a>(&self, states: impl Iterator<Item = &'a State>) -> Vec<State> {
        let (mut bytes, input) = (Vec::new(), self.folder.path().join("input"));
        states.for_each(|state| state.append_to(&mut bytes));
        fs::write(&input, &bytes).unwrap();
        let mut harness = Command::new(self.folder.path().join("harness"));
        let output = harness.stdin(File::open(input).unwrap()).output().unwrap();
        assert_eq!(output.stdout.len(), bytes.len(), "the harness ended with {}", output.status);
        output.stdout.chunks(State::SIZE).map(State::from_bytes).collect()
    }
}
