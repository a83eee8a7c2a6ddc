//! The fuzzer, for the trial that `TRIAL` names. `run.sh` builds and starts it.
//!
//! It goes on past a panic, even one that Stackbook would contain. The working folder's `faults`
//! gets the shortest input for each place that panicked, and each input that was slow.

#![no_main]

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

use clap::ValueEnum;
use libfuzzer_sys::{Corpus, fuzz_mutator, fuzz_target, fuzzer_mutate};
use trials::{Mutator, Trial};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Mutations of a slower input would take most of the time.
const WORTH_KEEPING: Duration = Duration::from_millis(200);
const SLOW: Duration = Duration::from_secs(3);

static TRIAL: LazyLock<Trial> =
    LazyLock::new(|| Trial::from_str(&std::env::var("TRIAL").unwrap(), true).unwrap());
static MUTATOR: LazyLock<Mutator> = LazyLock::new(|| Mutator::new(*TRIAL));
/// The place and the message of the first panic on this input.
static PANIC: Mutex<Option<(String, String)>> = Mutex::new(None);

fn prepare() {
    for (index, seed) in MUTATOR.seeds.iter().enumerate() {
        std::fs::write(format!("corpus/seed-{index}"), seed).unwrap();
    }
    std::panic::set_hook(Box::new(|panic| {
        let place = panic.location().unwrap().to_string().replace(['/', '\\', ':'], "-");
        PANIC.lock().unwrap().get_or_insert((format!("panic-{place}"), panic.to_string()));
    }));
}

fn keep_fault(name: &str, message: &str, input: &[u8]) {
    let path = format!("faults/{name}");
    if std::fs::read(&path).ok().is_none_or(|known| input.len() < known.len()) {
        eprintln!("{path}: {message:.500}");
        std::fs::write(path, input).unwrap();
    }
}

fuzz_target!(init: prepare(), |input: &[u8]| -> Corpus {
    let started = Instant::now();
    let has_survived = TRIAL.survives(input);
    let time = started.elapsed();
    if let Some((name, message)) = PANIC.lock().unwrap().take() {
        keep_fault(&name, &message, input);
    } else if time > SLOW {
        let mut hasher = DefaultHasher::new();
        input.hash(&mut hasher);
        keep_fault(&format!("slow-{:x}", hasher.finish()), &format!("{time:?}"), input);
    }
    if has_survived && time < WORTH_KEEPING { Corpus::Keep } else { Corpus::Reject }
});

fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    let mut random = fastrand::Rng::with_seed(seed.into());
    if random.u8(..8) < if *TRIAL == Trial::Emulator { 5 } else { 1 } {
        return fuzzer_mutate(data, size, most);
    }
    let slipped = MUTATOR.slipped(&data[..size], &mut random);
    let size = slipped.len().min(most);
    data[..size].copy_from_slice(&slipped[..size]);
    size
});
