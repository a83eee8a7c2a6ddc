//! The System V ABI, as gcc keeps it: calls cross between gcc's code and ours, in both directions.

mod calls;
mod types;

use std::path::Path;

use crate::{I386, Target, X86_64, run, succeed};

/// The program must print `done` and nothing else, not even a finding.
fn check(target: Target, ours: &Path, theirs: &Path, level: &str) -> Result<(), String> {
    let listing = theirs.with_extension(format!("{}{level}.s", target.name));
    succeed(target.gcc(theirs, &listing).args(["-S", "-Wno-psabi", level]));
    let mut stackbook = target.stackbook("run", ours);
    let output = run(stackbook.arg(&listing));
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let start = Vec::from_iter(printed.lines().take(3)).join("\n");
    if printed == "done\n" { Ok(()) } else { Err(format!("{stackbook:?}\n{start}")) }
}

/// `ABI_SEEDS=10..200` in the environment tries others.
#[test]
fn random_signatures() {
    let seeds = std::env::var("ABI_SEEDS").unwrap_or("0..4".to_owned());
    let (first, end) = seeds.split_once("..").unwrap();
    let mut failures = Vec::new();
    for seed in first.parse::<u64>().unwrap()..end.parse().unwrap() {
        let mut scratch = tempfile::tempdir().unwrap();
        let (caller, callee) = (scratch.path().join("caller.c"), scratch.path().join("callee.c"));
        let halves = calls::generate(seed);
        std::fs::write(&caller, halves.caller).unwrap();
        std::fs::write(&callee, halves.callee).unwrap();
        let level = if seed % 2 == 0 { "-O0" } else { "-O2" };
        for target in [X86_64, I386] {
            for (ours, theirs) in [(&callee, &caller), (&caller, &callee)] {
                if let Err(failure) = check(target, ours, theirs, level) {
                    scratch.disable_cleanup(true);
                    failures.push(format!("seed {seed}: {failure}"));
                }
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}
