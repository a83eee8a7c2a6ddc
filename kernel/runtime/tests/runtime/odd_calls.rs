//! Senseless arguments and a damaged heap may end the guest, but never panic or hang the host.

use program::Target;
use program::library::{Library, Lookup};
use runtime::{Libc, MallocMode, Options, Pause};

use crate::archive::declared_names;
use crate::build::{compile, start};

fn check(target: Target) {
    let mut names = declared_names();
    names.retain(|name| matches!(Libc.member(target, name), Lookup::Shared(_)));
    let declarations: String = (names.iter().enumerate())
        .map(|(index, name)| format!("long f{index}() __asm__(\"{name}\");\n"))
        .collect();
    let list: String = (0..names.len()).map(|index| format!("f{index},")).collect();
    let program =
        format!("{declarations}#define FUNCTIONS {list}\n{}", include_str!("odd_calls.c"));
    let image = compile(target, &program);
    let rounds = std::env::var("ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    let mut survivors = 0;
    for seed in 0..3 * names.len() * rounds {
        let options = Options {
            args: vec!["odd".into(), seed.to_string()],
            malloc: if seed % 2 == 0 { MallocMode::Tcache } else { MallocMode::Fastbin },
            stdin: Some(b"12 words".to_vec()),
            terminal: false,
        };
        let mut run = start(image.clone(), &options);
        let ended = run.resume(300_000) == Pause::Ended;
        survivors += usize::from(ended && run.ending().unwrap().status() == 0);
        run.latest().survey_heap();
    }
    assert!(survivors > names.len(), "only {survivors} runs got to the end");
}

#[test]
fn on_x86_64() {
    check(Target::X86_64);
}

#[test]
fn on_i386() {
    check(Target::I386);
}
