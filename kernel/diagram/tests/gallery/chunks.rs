//! `%heap`, after a program's line marked `here` or else at its automatic moment.

use diagram::{Blank, Detail, High, Style};
use program::Target::{self, I386, X86_64};
use runtime::MallocMode::{self, Fastbin, Tcache};

use crate::runs;

fn check(name: &str, file: &str, target: Target, malloc: MallocMode, style: Style) {
    let source = runs::source(file);
    let run = runs::run_with(&source, target, malloc);
    let marked = source.text.find(" here\n").map(|at| runs::pass_through(&run, source.line_of(at)));
    let step = marked.map_or_else(|| inspect::moment::automatic(&run), |(_, end)| end);
    let heap = inspect::chunks::heap(&run.at(step), style.limits);
    crate::check(name, &diagram::chunks::heap(&heap, &style));
}

#[test]
fn chunks_of_each_kind() {
    let plain = Style::default();
    check("heap", "chunks.c", X86_64, Tcache, plain);
    let bytes = Style { detail: Detail::Bytes, high: High::Bottom, ..plain };
    check("heap-bytes-i386", "chunks.c", I386, Tcache, bytes);
    check("heap-simple", "chunks.c", X86_64, Tcache, Style { detail: Detail::Simple, ..plain });
    check("heap-blank", "chunks.c", X86_64, Tcache, Style { blank: Blank::Values, ..plain });
}

#[test]
fn freeing_a_b_a_makes_a_cycle() {
    check("heap-cycle", "chunks_cycle.c", X86_64, Fastbin, Style::default());
}

#[test]
fn overwritten_sizes_and_links() {
    check("heap-damaged", "chunks_damaged.c", X86_64, Tcache, Style::default());
}

#[test]
fn ten_thousand_chunks_fold() {
    check("heap-folded", "chunks_many.c", X86_64, Tcache, Style::default());
}
