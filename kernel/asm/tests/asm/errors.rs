//! Each mistake is named, with the caret on its cause.

use asm::Options;
use program::Target;

use crate::build;

/// `«` and `»` stand around what the first message must point at.
fn check(target: Option<Target>, marked: &str, expected: &str) {
    let text = marked.replace(['«', '»'], "");
    let built = build(&text, &Options { target, cell: true, ..Options::default() });
    let first = built.diagnostics.first().unwrap_or_else(|| panic!("nothing is said of {text}"));
    let rendered = first.render(false);
    assert!(rendered.contains(expected), "{rendered}");
    let range =
        marked.find('«').zip(marked.find('»')).map(|(start, end)| start..end - '«'.len_utf8());
    assert_eq!(first.span.as_ref().map(|span| span.range.clone()), range, "{rendered}");
}

fn check_all(cases: &[(&str, &str)]) {
    cases.iter().for_each(|(marked, expected)| check(None, marked, expected));
}

#[test]
fn operands() {
    check_all(&[
        ("«mov %eax, %rbx»", "operand sizes differ: 4 bytes and 8 bytes"),
        ("«mov al, dword [rbx]»", "operand sizes differ: 1 byte and 4 bytes"),
        ("movl «%rax», (%rbx)", "the suffix says 4 bytes, but `rax` holds 8 bytes"),
        ("movzbl «%ax», %ebx", "the suffix says 1 byte"),
        ("«movq (%rax), (%rbx)»", "two memory operands"),
        ("mov %rsp, %rbp\npush «%eax»", "in 64-bit code the stack"),
        ("mov %rsp, %rbp\npushl «$1»", "in 64-bit code the stack"),
        ("addl «5», (%rax)", "write `$5`"),
        ("movl «5», %eax", "write `$5`"),
        ("cmp %eax, «$5»", "the source comes first"),
        ("mov «5», eax", "the destination comes first"),
        ("mov «[rax]», 1", "put `byte`"),
        ("inc «(%rax)»", "give the instruction a suffix"),
        ("idivq «$3»", "move the constant into a register"),
        ("shl «%ebx», %eax", "a constant or `cl`"),
        ("imul «[rax]», rbx", "must be a register"),
        ("lea «%rax», %rbx", "must be in memory"),
        ("«add %eax»", "takes 2 operands, not 1"),
        ("«push al»", "cannot work on 1 byte"),
        ("addq «$0x100000000», %rax", "load it into one first"),
        ("mov al, «300»", "does not fit"),
        ("«mov ah, sil»", "`ah` cannot be used with"),
        ("mov (%rax,%rbx,«3»), %eax", "1, 2, 4 or 8"),
        ("«mov (%rax,%rsp,2), %eax»", "but not its index"),
        ("«mov eax, [rax + ebx]»", "must have one size"),
        ("«mov al, [bl]»", "cannot hold an address"),
        ("mov eax, «ebx + 4»", "put it in `[]`"),
        ("mov eax, «[ebx - ecx*2 + edx]»", "at most two registers"),
        ("call «$»f", "takes no `$`"),
        ("jmp «%rax»", "needs a `*`"),
        ("«lock mov %eax, (%rbx)»", "`lock` needs"),
    ]);
    check(Some(Target::I386), "mov %eax, «%r8d»", "`%set target x86-64`");
    let att = Options { syntax: Some(program::Syntax::Att), ..Options::default() };
    assert!(build("mov eax, [ebx]", &att).diagnostics[0].message.contains("is read as NASM"));
    check(Some(Target::X86_64), "«pushad»", "only in 32-bit code");
    check(Some(Target::X86_64), "«bits 32»", "`%set target i386`");
}

#[test]
fn spelling() {
    check_all(&[
        ("«mvoq» $1, %rax", "did you mean `movq`"),
        ("section .text\n«movl» eax, 1", "did you mean `mov`"),
        ("section .data\nmessage «bd» 'hello'", "no instruction `bd`"),
        ("mov $1, «%raxx»", "did you mean `rax`"),
        ("«.glbal» main", "did you mean `.global`"),
        ("mov $1 «%»eax", "expected a comma"),
        ("movl $1, «eax»", "the register is `%eax`"),
        ("movl («rax»), %ebx", "the register is `%rax`"),
        ("mov $1«，» %eax", "type a plain `,`"),
        (".data\n.string «“»hi”", "type a plain `\"`"),
        (".data\n.string «\"hi»", "no closing quote"),
        ("section .data\ndb «'caf\u{fffd}'»", "not UTF-8"),
        ("cmpb $«'\\0'», %al", "as the digit"),
        ("mov $«12z», %eax", "not a number"),
        ("mov eax, «1.5»", "a fraction"),
        ("mov $1, %eax ; «set the result»", "a comment starts with `#`"),
        ("section .text\nmov eax, 1 «#» one", "starts with `;`"),
        ("section .text\nglobal f\nmov dword «ptr» [eax], 1", "GNU's Intel syntax"),
        ("section .text\n«rett»", "taken for a label"),
        ("«#define N 3»\nmov $N, %eax", "`.equ`"),
    ]);
}

#[test]
fn labels_and_directives() {
    check_all(&[
        ("a: nop\n«a»: nop", "defined twice"),
        (".Lloop: nop\njmp «.Llop»", "did you mean `.Lloop`"),
        ("f: jmp «.don»\n.done: mov eax, 1", "did you mean `f.done`"),
        ("jmp «1f»", "no label `1f`"),
        ("jmp «1b»", "no label `1b`"),
        ("a: times 200 nop\n«loop a»", "reaches only from -128 to 127"),
        (".space «size»", "`size` is not defined"),
        (".data\na: .long «a * a»", "not an address"),
        (".data\n.byte «1 / 0»", "division by zero"),
        (".data\n«.align 3»", "a power of 2"),
        (".bss\n«.long 5»", "holds only zeros"),
        (".include «\"missing.s\"»", "no such file"),
        ("«.macro m»\nnop", "no `.endm`"),
        ("«%if 1»\nnop", "no `%endif`"),
        ("«.exitm»\nnop", "outside any macro"),
        ("«%exitrep»\nnop", "outside any repeat"),
        ("«%exitmacro»\nnop", "outside any macro"),
        (".data\n.float «0x3f800000»", "not a number"),
        ("%macro m 2\n%endmacro\n«m» 1", "does not take 1"),
        ("%macro m 1\n«mov %1, 1»\n%endmacro\nm 5", "in the macro used here"),
        ("movl %fs:x@«tpoff», %eax", "not supported"),
        ("«bits 16»", "16-bit code is not supported"),
    ]);
}

#[test]
fn other_kinds_of_text() {
    check_all(&[
        ("«0000000000401126 <main>:»\n  401126: 55  push %rbp", "objdump or gdb"),
        ("  «401126:\t55\tpush %rbp»", "objdump or gdb"),
        ("   «0x0000555555555129 <+0>:\tendbr64»", "objdump or gdb"),
        (".code\n«main PROC»\nmov eax, 1\nmain ENDP", "MASM"),
        ("«int main(void) {»\n}", "looks like C"),
        ("f:\n«stp x29, x30, [sp, #-16]!»", "another processor"),
    ]);
}

#[test]
fn limits() {
    let deep = format!(".long {}1", "(".repeat(1000));
    let doubling: String = (1..40).map(|n| format!("%define a{n} a{0} a{0}\n", n - 1)).collect();
    let wide = format!("%define a0 '{}'\n{doubling}db a39", "x".repeat(10_000));
    for (text, expected) in [
        (".macro m\nm\n.endm\nm", "nest more than 200 deep"),
        (".rept 1000000000\nnop\n.endr", "more than 2000000 statements"),
        ("%rep 1000000000\n%endrep", "more than 2000000 statements"),
        (".data\n.zero 1 << 40", "larger than 256 MiB"),
        ("section .data\ntimes 1000000000 dd 1", "larger than 256 MiB"),
        ("section .data\na: times b - a + 1 db 0\nb:", "never settle"),
        (&deep, "nest more than 200 deep"),
        (&wide, "MiB of text"),
    ] {
        let built = build(text, &Options::default());
        assert!(
            built.value.is_none() && built.diagnostics[0].message.contains(expected),
            "{:?}",
            built.diagnostics
        );
    }
}
