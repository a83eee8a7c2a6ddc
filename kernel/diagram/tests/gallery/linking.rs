//! `%symbols`, `%sections` and `%link` on a program of two files.

use std::sync::Arc;

use diagram::{Blank, Detail, High, Limits, Style, linking};
use program::files::NoFiles;
use program::link::{self, Linkage};
use program::{Source, Target};
use runtime::{GuestFiles, Libc, Process, Run};

use crate::check;
use crate::runs::{built, source};

fn run_of(sources: &[Arc<Source>], target: Target, linkage: Linkage) -> Run {
    let options = cc::Options { target, ..Default::default() };
    let compile = |source| Arc::new(built(cc::compile(source, &options, &NoFiles)));
    let objects: Vec<_> = sources.iter().map(compile).collect();
    let options = link::Options { roots: &["_start"], linkage, ..Default::default() };
    let image = Arc::new(built(link::link(target, &objects, &Libc, options)));
    let process = Process::start(image, &Default::default(), GuestFiles::new(Arc::new(NoFiles)));
    let mut run = Run::new(process, 100_000);
    run.resume(u64::MAX);
    run
}

fn two_files(target: Target, linkage: Linkage) -> Run {
    run_of(&["link_main.c", "link_sum.c"].map(source), target, linkage)
}

fn views(run: &Run, style: &Style) -> [diagram::Figure; 3] {
    let (machine, limits) = (run.latest().machine(), style.limits);
    let image = machine.image();
    [
        linking::symbols(&inspect::linking::symbols(image, limits), style),
        linking::sections(&inspect::linking::sections(image, limits), style),
        linking::link(&inspect::linking::linked(image, Some(machine), None, limits), style),
    ]
}

#[test]
fn dynamic() {
    let [symbols, sections, link] =
        views(&two_files(Target::X86_64, Linkage::Dynamic), &Style::default());
    check("symbols", &symbols);
    check("sections", &sections);
    check("link", &link);
}

#[test]
fn static_with_high_addresses_below() {
    let style = Style { high: High::Bottom, detail: Detail::Bytes, ..Style::default() };
    let [_, sections, link] = views(&two_files(Target::I386, Linkage::Static), &style);
    check("sections-bytes", &sections);
    check("link-static", &link);
}

#[test]
fn simple_on_cs107() {
    let style = Style { detail: Detail::Simple, ..Style::default() };
    check("link-simple", &views(&two_files(Target::Cs107, Linkage::Static), &style)[2]);
}

#[test]
fn a_worksheet_gives_no_answers() {
    let style = Style { blank: Blank::Values, ..Style::default() };
    let [symbols, sections, link] = views(&two_files(Target::X86_64, Linkage::Dynamic), &style);
    assert!(!symbols.text.contains(" T ") && !sections.text.contains("marks"));
    assert!(!link.text.contains("bound"));
    check("link-blank", &link);
}

#[test]
fn many_files_and_long_names_fold() {
    let file = |number: usize| {
        let variable =
            |index| format!("int 一个很长的名字_{}_{number}_{index} = 1;", "x".repeat(60));
        let main = if number == 0 { "int main(void) { return 0; }" } else { "" };
        Source::new(
            format!("{}{number}.c", "folder/".repeat(20)),
            &((0..100).map(variable).collect::<String>() + main),
        )
    };
    let sources: Vec<_> = (0..30).map(file).collect();
    let style = Style {
        limits: Limits { frames: 3, elements: 4, ..Limits::default() },
        ..Style::default()
    };
    for target in Target::ALL {
        for figure in views(&run_of(&sources, target, Linkage::Dynamic), &style) {
            assert_eq!(figure.flaws(), []);
            assert!(figure.text.contains("27 earlier objects") && figure.svg().len() < 30_000);
        }
    }
}
