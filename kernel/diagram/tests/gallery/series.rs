//! The pictures of a series hold still.

use std::collections::BTreeSet;

use diagram::stack::{self, Caption};
use diagram::{Figure, High, Style};
use inspect::moment::{self, Follower, Known, Request};
use program::Target;

use crate::runs;

/// One for each instruction of the user's.
fn figures(file: &str, target: Target, style: &Style) -> Vec<Figure> {
    let run = runs::run(&runs::source(file), target);
    let mut follower = Follower::new(&run, 0, None);
    let (mut steps, request, known) = (Vec::new(), Request::default(), Known::default());
    for _ in 0..run.last_step() {
        let before = follower.replay.process().machine().clone();
        follower.advance(1);
        let now = follower.replay.process().machine();
        if now.image().is_user_code(now.pc()) {
            let moment = moment::of(now, Some(&before), &follower.trail, &request, &known);
            steps.push((moment, Caption::default()));
        }
    }
    stack::series(steps, style)
}

#[test]
fn the_size_and_the_outermost_frame_stay_put() {
    let programs = [
        ("swap.c", Target::X86_64),
        ("recursion.c", Target::I386),
        ("record.c", Target::Cs107),
        ("list.c", Target::X86_64),
    ];
    for ((file, target), high) in
        programs.into_iter().zip([High::Top, High::Bottom].into_iter().cycle())
    {
        let figures = figures(file, target, &Style { high, ..Style::default() });
        let places = figures.iter().enumerate().map(|(step, figure)| {
            crate::write_pictures(&format!("series/{file}-{step:03}"), figure);
            assert_eq!(figure.flaws(), [], "{file}, picture {step}");
            let svg = figure.svg();
            let line = svg.lines().find(|line| line.contains("→ _start")).unwrap();
            (figure.size(), line.split(" class").next().unwrap().to_owned())
        });
        assert_eq!(places.collect::<BTreeSet<_>>().len(), 1, "{file}");
    }
}
