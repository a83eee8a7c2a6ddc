//! Stack diagrams of real runs. A program's moment is the one after its line marked `@show`, or
//! else the automatic one.

use diagram::stack::{self, Caption};
use diagram::{Blank, Detail, Figure, High, Limits, Style};
use inspect::moment::{self, NoteRequest, Request};
use program::Target::{self, Cs107, I386, X86_64};

use crate::runs;

struct Case {
    file: &'static str,
    target: Target,
    style: Style,
    title: &'static str,
    notes: &'static [(&'static str, &'static str)],
    /// A variable (or with no name, a heap block), and the bytes from its start that a finding would mark.
    mark: Option<(&'static str, std::ops::Range<u64>)>,
}

fn case(file: &'static str, target: Target) -> Case {
    Case { file, target, style: Style::default(), title: "", notes: &[], mark: None }
}

impl Case {
    fn with(mut self, change: impl FnOnce(&mut Style)) -> Case {
        change(&mut self.style);
        self
    }

    fn figure(&self) -> Figure {
        let source = runs::source(self.file);
        let run = runs::run(&source, self.target);
        let marked =
            source.text.find("@show").map(|at| runs::pass_through(&run, source.line_of(at)));
        let step = marked.map_or_else(|| moment::automatic(&run), |(_, end)| end);
        let is_loose = run.ending() == Some(&runtime::Ending::Returned);
        let since = marked.map(|(start, _)| start).or(is_loose.then_some(0));
        let note = |&(name, text): &(&str, &str)| NoteRequest {
            subject: name.into(),
            text: text.into(),
            is_mistake: false,
        };
        let (detail, limits, notes) =
            (self.style.detail, self.style.limits, self.notes.iter().map(note).collect());
        let mut request = Request { detail, limits, since, notes, ..Request::default() };
        if let Some((name, bytes)) = &self.mark {
            let plain = moment::look(&run, step, &request).moment;
            let start = plain
                .slots()
                .find(|slot| slot.name == *name && !slot.ty.is_empty())
                .unwrap()
                .range
                .start;
            request.marks.push(start + bytes.start..start + bytes.end);
        }
        let caption = Caption {
            title: self.title.into(),
            alarming: self.mark.is_some(),
            ..Caption::default()
        };
        stack::figure(moment::look(&run, step, &request).moment, caption, &self.style)
    }
}

macro_rules! gallery {
    ($($name:ident: $case:expr,)*) => {
        $(#[test]
        fn $name() {
            crate::check(stringify!($name), &$case.figure());
        })*
    };
}

gallery! {
    swap: case("swap.c", X86_64),
    swap_i386: case("swap.c", I386),
    swap_cs107: case("swap.c", Cs107),
    swap_simple: case("swap.c", X86_64).with(|it| it.detail = Detail::Simple),
    swap_bytes: case("swap.c", X86_64).with(|it| it.detail = Detail::Bytes),
    swap_high_bottom: case("swap.c", X86_64).with(|it| it.high = High::Bottom),
    swap_blank_values: case("swap.c", X86_64).with(|it| it.blank = Blank::Values),
    swap_blank_all: case("swap.c", I386).with(|it| it.blank = Blank::All),
    notes: Case {
        title: "交换之后：x 已经被改写",
        notes: &[("ret", "this is what an overflow overwrites"), ("main:name[2]", "第三个字符"), ("rax", "still holds a")],
        ..case("swap.c", X86_64)
    },
    recursion: case("recursion.c", X86_64),
    ghosts: case("ghosts.c", X86_64),
    ghosts_i386: case("ghosts.c", I386),
    deep: case("deep.c", X86_64),
    stack_overflow: case("endless.c", I386),
    records: case("records.c", X86_64),
    arrays: case("arrays.c", X86_64),
    million: case("million.c", X86_64),
    scopes: case("scopes.c", X86_64),
    variadic: case("variadic.c", X86_64),
    variadic_i386: case("variadic.c", I386),
    struct_result: case("struct_result.c", X86_64),
    globals: case("globals.c", X86_64),
    dangling: case("dangling.c", X86_64),
    overflow: Case { title: "out-of-bounds", mark: Some(("name", 8..15)), ..case("overflow.c", X86_64) },
    too_small: Case { title: "out-of-bounds", mark: Some(("", 8..16)), ..case("too_small.c", X86_64) },
    void_pointers: case("void_pointers.c", X86_64),
    void_pointers_cs107: case("void_pointers.c", Cs107),
    crowded: case("crowded.c", X86_64),
    whole_rows: case("students.c", X86_64),
    queue: case("queue.c", X86_64),
    wide_tree: case("wide_tree.c", X86_64),
    tree_high_bottom: case("tree.c", I386).with(|it| it.high = High::Bottom),
    hash_table_high_bottom: case("hash_table.c", I386).with(|it| it.high = High::Bottom),
    loose_registers: case("loose_registers.s", X86_64),
    circle: case("circle.c", X86_64),
    graph: case("graph.c", X86_64),
    moved_return: case("moved_return.c", X86_64),
    after_ret: case("after_ret.s", X86_64),
    callback: case("callback.c", X86_64),
    list: case("list.c", X86_64),
    list_simple: case("list.c", X86_64).with(|it| it.detail = Detail::Simple),
    long_list: case("long_list.c", X86_64),
    long_list_unfolded: case("long_list.c", I386).with(|it| it.limits = Limits { blocks: 40, ..it.limits }),
    ring: case("ring.c", X86_64),
    tree: case("tree.c", X86_64),
    table: case("table.c", X86_64),
    hash_table: case("hash_table.c", X86_64),
    assembly: case("factorial.s", X86_64),
    assembly_start: case("start.asm", I386),
    loose_instructions: case("loose.s", X86_64),
    activation_record: case("record.c", Cs107),
    cs107_assembly: case("sum.cs107", Cs107),
}

#[test]
fn moments_side_by_side() {
    let simple = |file| case(file, X86_64).with(|it| it.detail = Detail::Simple).figure();
    crate::check(
        "side_by_side",
        &Figure::side_by_side(vec![simple("recursion.c"), simple("ghosts.c")]),
    );
}

#[test]
fn a_worksheet_holds_no_answer_in_any_form() {
    let values = case("swap.c", X86_64).with(|it| it.blank = Blank::Values).figure();
    let all = case("swap.c", X86_64).with(|it| it.blank = Blank::All).figure();
    let key = case("swap.c", X86_64).figure();
    for (sheet, answer) in
        [(&values, "4321"), (&values, "was "), (&values, "uninitialized"), (&all, "sum")]
    {
        assert!(key.text.contains(answer) && key.svg().contains(answer));
        assert!(!sheet.text.contains(answer) && !sheet.svg().contains(answer), "{answer}");
    }
    let pushes = case("loose.s", X86_64).with(|it| it.blank = Blank::Values).figure();
    assert!(pushes.text.contains("pushed") && !pushes.text.contains("pushed 5"));
}

#[test]
fn a_usual_diagram_is_small() {
    assert!(case("swap.c", X86_64).figure().svg().len() < 30_000);
}
