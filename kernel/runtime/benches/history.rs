//! Times a run of about a billion instructions, then jumps to steps all over it.
//!
//! `cargo bench -p stackbook-runtime` runs every workload; name one to run only that.

#[path = "../tests/runtime/build.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod build;

use std::time::{Duration, Instant};

use program::Target;
use runtime::Options;

/// The program's own, since a jump's time goes largely into allocating pages.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const WORKLOADS: [(&str, u64, &str); 4] = [
    ("sieve", 33_000_000, include_str!("../../../tests/c/workloads/sieve.c")),
    ("fib", 37, include_str!("../../../tests/c/workloads/fib.c")),
    ("sort", 1_900_000, include_str!("../../../tests/c/workloads/sort.c")),
    ("tree", 1300, include_str!("../../../tests/c/workloads/tree.c")),
];
const JUMPS: u64 = 101;

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    (work(), start.elapsed())
}

fn main() {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    let image = build::compile(Target::X86_64, r#"int main() { printf("%d\n", 1); }"#);
    let ((), starts) =
        timed(|| (0..1000).for_each(|_| drop(build::start(image.clone(), &Options::default()))));
    println!("starting a process and its run: {:.0?}", starts / 1000);
    for (name, size, text) in WORKLOADS {
        if !wanted.is_empty() && !wanted.iter().any(|wanted| wanted == name) {
            continue;
        }
        let image = build::compile(Target::X86_64, &format!("#define N {size}\n{text}"));
        let (run, whole) = timed(|| build::finish(image, &Options::default()));
        let jump = |index| timed(|| run.at(run.steps() / JUMPS * index)).1;
        let mut jumps: Vec<Duration> = (1..JUMPS).map(jump).collect();
        jumps.sort();
        let [median, worst] = [jumps[jumps.len() / 2], jumps[jumps.len() - 1]];
        println!(
            "{name}: {} steps in {whole:.2?}, history {} MiB, median jump {median:.1?} (1/{:.0}), \
             worst {worst:.1?} (1/{:.0})",
            run.steps(),
            run.history_size() >> 20,
            whole.div_duration_f64(median),
            whole.div_duration_f64(worst),
        );
    }
}
