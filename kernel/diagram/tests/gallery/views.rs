//! `%memory`, `%registers` and `%layout`, in each style.

use diagram::{Blank, Detail, Figure, High, Style};
use inspect::{layout, moment};
use program::Target::{self, Cs107, I386, X86_64};
use program::files::NoFiles;

use crate::runs;

/// Draws a view plainly and in each other style, and checks that a worksheet lacks an answer.
fn check(name: &str, answer: &str, draw: impl Fn(Target, &Style) -> Figure) {
    let plain = Style::default();
    let variants = [
        ("", X86_64, plain),
        ("-bytes-high-bottom", I386, Style { detail: Detail::Bytes, high: High::Bottom, ..plain }),
        ("-simple", Cs107, Style { detail: Detail::Simple, ..plain }),
        ("-blank-values", X86_64, Style { blank: Blank::Values, ..plain }),
        ("-blank-all", X86_64, Style { blank: Blank::All, ..plain }),
    ];
    for (ending, target, style) in variants {
        let figure = draw(target, &style);
        crate::check(&format!("{name}{ending}"), &figure);
        if target == X86_64 {
            let is_told = [figure.text.contains(answer), figure.svg().contains(answer)];
            assert_eq!(is_told, [style.shows_values(); 2], "{name}{ending}");
        }
    }
}

fn compiled(target: Target) -> program::Object {
    let options = cc::Options { target, ..Default::default() };
    runs::built(cc::compile(&runs::source("regions.c"), &options, &NoFiles))
}

#[test]
fn memory() {
    check("memory", "motto", |target, style| {
        let run = runs::run(&runs::source("regions.c"), target);
        let space = inspect::memory::address_space(&run.at(moment::automatic(&run)), style.limits);
        diagram::memory::memory(&space, style)
    });
}

#[test]
fn registers() {
    check("registers", "4321", |target, style| {
        let source = runs::source("swap.c");
        let run = runs::run(&source, target);
        let (start, end) = runs::pass_through(&run, 5);
        let registers =
            inspect::registers::of(run.at(end).machine(), Some(run.at(start).machine()));
        diagram::registers::registers(&registers, style)
    });
}

#[test]
fn a_functions_frame() {
    check("frame", "rbp+8", |target, style| {
        let frame = layout::frame_layouts(&compiled(target)).find(|it| it.name == "weigh").unwrap();
        diagram::layout::frame_layout(&frame, style)
    });
}

#[test]
fn a_struct() {
    check("struct", "offset 8", |target, style| {
        let object = compiled(target);
        let types = &object.debug.as_ref().unwrap().types;
        let ty = types.all().find(|&ty| types.display(ty) == "struct parcel").unwrap();
        diagram::layout::type_layout(&layout::type_layout(types, ty, 48), style)
    });
}
