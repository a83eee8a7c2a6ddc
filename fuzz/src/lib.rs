//! Trials: ways of putting any bytes through a part of Stackbook, which must not panic or hang.
//! The fuzzer and the seeded tests share them, their seeds and their mutations.

#[path = "../../kernel/runtime/tests/runtime/agreement.rs"]
mod agreement;
mod cells;
mod conversations;
mod emulator;
mod notebooks;
mod seeds;
mod slips;
mod sources;
mod wire;

use program::Syntax;

pub use slips::Mutator;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Trial {
    C,
    Preprocessor,
    Att,
    Intel,
    Nasm,
    Cs107,
    Commands,
    Wire,
    Notebooks,
    Emulator,
}

impl Trial {
    /// Runs on a stack as large as the kernel's. Gives `false` if something panicked.
    pub fn survives(self, input: &[u8]) -> bool {
        let builder = std::thread::Builder::new().stack_size(notebook::STACK_SIZE);
        std::thread::scope(|scope| {
            builder.spawn_scoped(scope, || self.run(input)).unwrap().join().is_ok()
        })
    }

    fn run(self, input: &[u8]) {
        // For source text and machine code, the first byte chooses the target and the like.
        let Some((&variant, rest)) = input.split_first() else { return };
        match self {
            Trial::C => sources::c(variant, rest),
            Trial::Preprocessor => sources::preprocessor(rest),
            Trial::Att => sources::assembly(Some(Syntax::Att), variant, rest),
            Trial::Intel => sources::assembly(Some(Syntax::Intel), variant, rest),
            Trial::Nasm => sources::assembly(Some(Syntax::Nasm), variant, rest),
            Trial::Cs107 => sources::assembly(None, variant, rest),
            Trial::Commands => cells::with_help(&String::from_utf8_lossy(input)),
            Trial::Wire => wire::converse(input),
            Trial::Notebooks => notebooks::execute_and_verify(input),
            Trial::Emulator => emulator::run(variant, rest),
        }
    }
}
