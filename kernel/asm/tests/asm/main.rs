//! The assembler's tests. Those in `native` need GNU as and nasm.

mod cells;
mod disassembly;
mod errors;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod native;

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
