//! Holds our bytes against those of GNU as and nasm.

#[path = "../../../../machine/tests/hardware/features.rs"]
mod features;
mod programs;
mod sweep;

use std::path::{Path, PathBuf};
use std::process::Command;

use program::{Syntax, Target};
use tempfile::TempDir;

fn tests_folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests").join(name)
}

/// An object made by the real assembler.
struct Native(TempDir);

impl Native {
    /// The object, if it could be made, and the assembler's messages.
    fn assemble(text: &str, syntax: Syntax, target: Target) -> (Option<Native>, String) {
        let folder = TempDir::new().unwrap();
        std::fs::write(folder.path().join("in"), text).unwrap();
        let bits = 8 * target.word();
        let (program, flag) = match syntax {
            Syntax::Nasm => ("nasm", format!("-felf{bits}")),
            _ => ("as", format!("--{bits}")),
        };
        let mut command = Command::new(program);
        command.arg("-I").arg(tests_folder("asm"));
        let output = command.args([&flag, "in", "-o", "out"]).current_dir(&folder).output();
        let output = output.unwrap_or_else(|error| panic!("cannot run {program}: {error}"));
        let messages = String::from_utf8_lossy(&output.stderr).into_owned();
        (output.status.success().then_some(Native(folder)), messages)
    }

    fn section(&self, name: &str) -> Vec<u8> {
        let arguments = ["-O", "binary", "-j", name, "out", "section"];
        assert!(
            Command::new("objcopy")
                .args(arguments)
                .current_dir(&self.0)
                .status()
                .unwrap()
                .success()
        );
        std::fs::read(self.0.path().join("section")).unwrap()
    }
}
