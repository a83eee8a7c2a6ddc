//! Bytes are shown as gcc -S writes them.

use asm::Options;
use program::{Syntax, Target};

use crate::assembled;

const CODE: u64 = 0x40_1000;

fn check(target: Target, syntax: Syntax, lines: &[&str]) {
    let name = |address| match address {
        CODE => Some("main".to_owned()),
        0x40_4000 => Some("table".to_owned()),
        _ => None,
    };
    for line in lines {
        // The label `main` is the line's own start, and `table` is a number.
        let text =
            format!("main: {}", line.replace("OFFSET FLAT:", "").replace("table", "0x404000"));
        let options = Options { target: Some(target), syntax: Some(syntax), ..Options::default() };
        let mut section = assembled(&text, &options).object.sections.swap_remove(0);
        for relocation in &section.relocations {
            let distance = (relocation.addend - i64::from(relocation.offset)) as i32;
            section.bytes[relocation.offset as usize..][..4]
                .copy_from_slice(&distance.to_le_bytes());
        }
        let shown: Vec<_> = asm::disassemble(target, syntax, &section.bytes, CODE, &name)
            .map(|it| it.text)
            .collect();
        assert_eq!(shown, [*line]);
    }
}

#[test]
fn att() {
    check(
        Target::X86_64,
        Syntax::Att,
        &[
            "pushq %rbp",
            "movq %rsp, %rbp",
            "movl $-1, -4(%rbp)",
            "movl $table, %edi",
            "movl main(%rip), %eax",
            "movl table(,%rax,4), %eax",
            "leaq (%rax,%rdx), %rcx",
            "movzbl %al, %eax",
            "movslq %eax, %rdx",
            "cltq",
            "cltd",
            "call main",
            "call *%rax",
            "jle main",
            "sete %al",
            "cmovl %edx, %eax",
            "sall $2, %eax",
            "leave",
            "ret",
            "nop",
            "rep stosq",
            "movabsq $81985529216486895, %rax",
            "cvtsi2sdl %eax, %xmm0",
            "movsd %xmm0, -8(%rbp)",
            "movq %xmm0, %rax",
            "fldt 16(%rbp)",
            "fsubrp %st, %st(2)",
            "movq %fs:40, %rax",
            "andq $-16, %rsp",
            "syscall",
            "cmpb $0, (%rax)",
        ],
    );
    check(
        Target::I386,
        Syntax::Att,
        &["pushl $5", "pushl 8(%ebp)", "movl table, %eax", "int $0x80", "ret $8"],
    );
}

#[test]
fn intel() {
    check(
        Target::X86_64,
        Syntax::Intel,
        &[
            "push rbp",
            "mov DWORD PTR [rbp-4], -1",
            "mov edi, OFFSET FLAT:table",
            "mov eax, DWORD PTR [rip+main]",
            "lea rax, [rbp-32]",
            "movzx eax, BYTE PTR [rax]",
            "call main",
            "sal eax, 2",
            "rep stosq",
        ],
    );
}

#[test]
fn nasm() {
    check(
        Target::X86_64,
        Syntax::Nasm,
        &["mov dword [rbp-4], -1", "mov edi, table", "mov eax, [rel main]", "jmp main", "push 5"],
    );
}
