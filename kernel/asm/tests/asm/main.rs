//! The assembler's tests. Those in `native` need GNU as and nasm.

mod cells;
mod disassembly;
mod errors;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod native;
mod robustness;

use asm::{Assembled, Options};
use program::files::NoFiles;
use program::{Built, Source};

fn build(text: &str, options: &Options) -> Built<Assembled> {
    asm::assemble(&Source::new("test", text), options, &NoFiles)
}

fn assembled(text: &str, options: &Options) -> Assembled {
    let Built { value, diagnostics } = build(text, options);
    let messages: Vec<_> = diagnostics.iter().map(|it| it.render(false)).collect();
    value.unwrap_or_else(|| panic!("{}", messages.join("\n")))
}

/// A small seeded generator, so that every run tries the same cases.
struct Random(u64);

impl Random {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        self.0 >> 33
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.next() as usize % choices.len()]
    }
}
