//! What is inferred from a cell: its dialect, its target, its loose code and its symbols.

use asm::Options;
use program::object::{Binding, Definition, Language, SectionKind};
use program::{Object, Syntax, Target};

use crate::assembled;

fn cell(text: &str) -> asm::Assembled {
    assembled(text, &Options { cell: true, ..Options::default() })
}

fn place(object: &Object, symbol: usize) -> (SectionKind, u64) {
    let Definition::At { section, offset } = object.symbols[symbol].definition else { panic!() };
    (object.sections[section].kind, offset)
}

fn index(object: &Object, name: &str) -> usize {
    object.symbols.iter().position(|symbol| symbol.name == name).expect(name)
}

#[test]
fn dialect_and_target() {
    use Syntax::{Att, Intel, Nasm};
    let (wide, narrow) = (Some(Target::X86_64), Some(Target::I386));
    for (text, syntax, target) in [
        ("pushq $5", Att, wide),
        ("pushl $5", Att, narrow),
        ("push $5", Att, None),
        ("MOVL $1, %EAX", Att, None),
        ("lea (%eax,%eax,2), %eax", Att, None),
        ("movl 8(%ebp), %eax", Att, narrow),
        ("mov $1, %eax\nint $0x80", Att, narrow),
        ("mov $1, %rax\nint $0x80", Att, wide),
        ("ret", Att, None),
        ("main:\ncall 1f; 1: nop", Att, None),
        ("push 5", Nasm, None),
        ("mov eax, 1 ; one", Nasm, None),
        ("mov eax, 1 # one", Intel, None),
        ("push ebp", Nasm, narrow),
        ("mov dword [rbp-4], 1", Nasm, wide),
        ("mov dword ptr [ebp-4], 1 ; a local", Intel, narrow),
        ("\"f\":\n mov edi, OFFSET FLAT:x\n mov rax, QWORD PTR x[rip]", Intel, wide),
        ("ptr: dq 0\nmov rax, qword [ptr]", Nasm, wide),
        ("; a comment\r\nSECTION .text\r\nbits 32\r\nret\r\n", Nasm, narrow),
        ("/* section one\nsection two */\n.text\nret", Att, None),
        (".intel_syntax noprefix\nsyscall", Intel, wide),
    ] {
        let asm::Assembled { object, needs_its_target, .. } = cell(text);
        assert_eq!(object.language, Language::Assembly(syntax), "{text}");
        assert_eq!(needs_its_target.then_some(object.target), target, "{text}");
    }
}

#[test]
fn loose_code_ends_before_the_first_routine() {
    for (text, length) in [
        ("pushq $5", Some(2)),
        ("f: ret", None),
        (".data\nx: .long 1\n.text\nnop", Some(1)),
        ("x: .long 1\nnop\ny: .long 2\nnop", Some(2)),
        ("nop\nagain: dec %ecx\njnz again", Some(5)),
        ("call f\nf: ret", Some(5)),
        ("nop\nagain: dec %ecx\njnz again\nunused: ret", Some(5)),
        ("call f\njmp done\nf: ret\ndone: nop", Some(9)),
        (".text\nnop\nmessage: .string \"hi\"", Some(1)),
    ] {
        let asm::Assembled { object, loose, .. } = cell(text);
        let ends = loose.map(|loose| [loose.start, loose.end].map(|it| place(&object, it).1));
        assert_eq!(ends.map(|[start, end]| end - start), length, "{text}");
        assert!(
            ends.is_none_or(|[_, end]| object.sections[0].bytes[end as usize] == 0x90),
            "{text}"
        );
    }
}

#[test]
fn a_cells_labels_are_global_and_its_calls_relocated() {
    let object =
        cell("f: lea text(%rip), %rdi\ncall g\ng: ret\n.size f, g - f\n.data\ntext: .byte 0")
            .object;
    assert!(
        ["f", "g", "text"]
            .iter()
            .all(|it| object.symbols[index(&object, it)].binding == Binding::Global)
    );
    assert_eq!(object.symbols[index(&object, "f")].size, 12);
    let bindings =
        object.sections[0].relocations.iter().map(|it| object.symbols[it.symbol].binding);
    assert_eq!(bindings.collect::<Vec<_>>(), [Binding::Global; 2]);
}

#[test]
fn a_filtered_listing_gets_its_sections_back() {
    let text = "count:\n .zero 4\n.LC0:\n .string \"hi\"\nmain:\n inc DWORD PTR count[rip]\n jmp f(int, char const*)\nf(int, char const*):\n ret";
    let object = assembled(text, &Options::default()).object;
    assert_eq!(place(&object, index(&object, "count")), (SectionKind::Data, 0));
    assert_eq!(place(&object, index(&object, "main")), (SectionKind::Text, 0));
    assert_eq!(object.symbols[index(&object, "main")].binding, Binding::Global);
}

#[test]
fn names_from_macos_lose_their_underscore() {
    let text = ".section __TEXT,__text,regular\n.globl _main\n_main: ## @main\n\
                leaq L_.str(%rip), %rdi\nmovq ___stdoutp@GOTPCREL(%rip), %rsi\njmp _fputs\n\
                .section __TEXT,__cstring,cstring_literals\nL_.str: .asciz \"hi\"";
    let object = cell(text).object;
    let shown = object.symbols.iter().filter(|symbol| symbol.is_shown());
    assert_eq!(shown.map(|symbol| &symbol.name).collect::<Vec<_>>(), ["main", "stdout", "fputs"]);
}

#[test]
fn a_macros_instructions_have_the_line_of_its_use() {
    let object = cell(".macro twice\nnop\nnop\n.endm\nnop\ntwice\nnop").object;
    let lines = object.sections[0].lines.iter().map(|it| (it.location.line, it.starts_statement));
    assert_eq!(lines.collect::<Vec<_>>(), [(5, true), (6, true), (6, false), (7, true)]);
}
