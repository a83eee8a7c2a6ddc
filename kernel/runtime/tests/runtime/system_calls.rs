//! `syscall` and `int 0x80`, and the stack that `_start` finds.

use program::Target::{self, I386, X86_64};
use runtime::{Ending, Limit, Note, Options, Run};

use crate::build::{assemble, finish, text_of};

/// Semicolons part the instructions. The program ends by exiting with eax.
fn run(target: Target, code: &str) -> Run {
    let exit = match target {
        X86_64 => "mov %eax, %edi; mov $60, %eax; syscall",
        _ => "mov %eax, %ebx; mov $1, %eax; int $0x80",
    };
    let text =
        format!(".data\nname: .asciz \"file\"\n.text\n.globl _start\n_start: {code}; {exit}\n");
    let options = Options { args: vec!["./a".into(), "xy".into()], ..Options::default() };
    finish(assemble(target, &text), &options)
}

fn check(target: Target, code: &str, output: &str, result: i8) {
    let mut run = run(target, code);
    assert_eq!(run.ending(), Some(&Ending::Exit(result as u8)), "{code}");
    assert_eq!((text_of(run.take_output()).as_str(), run.findings()), (output, &[][..]), "{code}");
}

#[test]
fn start_finds_argc_and_argv_on_an_aligned_stack() {
    check(X86_64, "mov %esp, %eax; and $15, %eax; add (%rsp), %eax", "", 2);
    check(X86_64, "mov $1, %eax; mov $1, %edi; mov 16(%rsp), %rsi; mov $2, %edx; syscall", "xy", 2);
    check(I386, "mov $4, %eax; mov $1, %ebx; mov 4(%esp), %ecx; mov $3, %edx; int $0x80", "./a", 3);
}

#[test]
fn errors_come_back_negated() {
    check(X86_64, "mov $2, %eax; mov $name, %edi; xor %esi, %esi; syscall", "", -2);
    check(I386, "mov $6, %eax; mov $77, %ebx; int $0x80", "", -9);
    check(X86_64, "mov $1, %eax; mov $1, %edi; xor %esi, %esi; mov $1, %edx; syscall", "", -14);
    check(X86_64, "mov $9999, %eax; syscall", "", -38);
}

#[test]
fn files_are_made_written_and_measured() {
    let code = "mov $8, %eax; mov $name, %ebx; mov $0644, %ecx; int $0x80; mov %eax, %ebx
        mov $4, %eax; mov $name, %ecx; mov $3, %edx; int $0x80
        mov $19, %eax; mov $-1, %ecx; mov $2, %edx; int $0x80";
    check(I386, code, "", 2);
    let run = run(I386, code);
    assert_eq!(run.written_files(), ["file"]);
    assert_eq!(run.latest().files().in_memory("./file").unwrap(), b"fil");
}

#[test]
fn brk_and_mmap_give_zeroed_memory() {
    let grow =
        "mov $12, %eax; xor %edi, %edi; syscall; lea 9000(%rax), %rdi; mov $12, %eax; syscall";
    check(X86_64, &format!("{grow}; incb -1(%rax); movzbl -1(%rax), %eax"), "", 1);
    let old_mmap = "push $0; push $-1; push $0x22; push $3; push $5000; push $0
        mov $90, %eax; mov %esp, %ebx; int $0x80";
    check(I386, &format!("{old_mmap}; addb $7, 8191(%eax); movzbl 8191(%eax), %eax"), "", 7);
}

#[test]
fn int_0x80_in_64_bit_code_cannot_reach_the_stack() {
    let write =
        |from| format!("mov $4, %eax; mov $1, %ebx; mov {from}, %rcx; mov $4, %edx; int $0x80");
    check(X86_64, &write("$name"), "file", 4);
    check(X86_64, &write("%rsp"), "", -14);
    assert_eq!(run(X86_64, &write("%rsp")).notes(), [Note::LegacySystemCall]);
}

#[test]
fn fork_is_refused_by_name() {
    let refusal = Ending::Limit(Limit::SystemCall("fork"));
    assert_eq!(run(X86_64, "mov $57, %eax; syscall").ending(), Some(&refusal));
}
