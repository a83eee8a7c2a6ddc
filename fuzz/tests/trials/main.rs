//! Each trial on its seeds with a few slips in them, the same ones every time. `CASES` multiplies
//! how many are tried.

mod known;

use trials::{Mutator, Trial};

#[track_caller]
fn check(trial: Trial, input: &[u8]) {
    assert!(trial.survives(input), "{trial:?} panicked on \"{}\"", input.escape_ascii());
}

fn check_slips(trial: Trial, cases: u32) {
    let times: u32 = std::env::var("CASES").map_or(1, |times| times.parse().unwrap());
    let (mutator, mut random) = (Mutator::new(trial), fastrand::Rng::with_seed(1));
    for _ in 0..cases * times {
        let mut input = random.choice(&mutator.seeds).unwrap().clone();
        for _ in 0..random.u8(1..=3) {
            input = mutator.slipped(&input, &mut random);
        }
        check(trial, &input);
    }
}

macro_rules! seeded {
    ($($name:ident: $trial:ident, $cases:literal;)*) => {
        $(#[test]
        fn $name() {
            check_slips(Trial::$trial, $cases);
        })*
    };
}

seeded! {
    c: C, 1000;
    preprocessor: Preprocessor, 500;
    att: Att, 400;
    intel: Intel, 400;
    nasm: Nasm, 400;
    cs107: Cs107, 400;
    commands: Commands, 100;
    wire: Wire, 100;
    notebooks: Notebooks, 50;
    emulator: Emulator, 1000;
}
