//! What libc asks of a caller besides its arguments.

use program::Target::X86_64;
use runtime::{Note, Options};

use crate::build::{assemble, compile, finish, text_of};

fn check(code: &str, output: &str, notes: &[Note]) {
    let text = format!(
        ".data\nformat: .asciz \"%.1f\"\nhalf: .double 0.5\n.text\n.globl main
         main: push %rbx; mov $format, %edi; movsd half, %xmm0; {code}; pop %rbx; ret\n"
    );
    let mut run = finish(assemble(X86_64, &text), &Options::default());
    assert_eq!((text_of(run.take_output()).as_str(), run.notes()), (output, notes), "{code}");
}

#[test]
fn printf_gets_a_double_only_if_al_says_so() {
    check("mov $1, %eax; call printf", "0.5", &[]);
    check("mov $8, %al; call printf", "0.5", &[]);
    check("mov $0x100, %eax; call printf", "0.0", &[Note::VectorCountIsZero("printf")]);
    check("xor %eax, %eax; call sqrt; mov $format, %edi; mov $1, %eax; call printf", "0.7", &[]);
}

#[test]
fn the_direction_flag_must_be_clear() {
    check("std; cld; call puts", "%.1f\n", &[]);
    check("std; call puts", "%.1f\n", &[Note::DirectionFlagSet("puts")]);
}

#[test]
fn flags_and_rax_do_not_outlast_a_call() {
    let text = ".globl main\nmain: push %rbx; xor %edi, %edi; call free
        xor %edi, %edi; mov $7, %eax; stc; call free; adc $0, %eax; pop %rbx; ret\n";
    let run = finish(assemble(X86_64, text), &Options::default());
    assert_eq!(run.ending(), Some(&runtime::Ending::Exit(machine::SPOILED as u8)));
}

#[test]
fn c_gets_no_advice_about_al() {
    let program = r#"int main() { int n = 3; printf("%f", n / 2); }"#;
    assert_eq!(finish(compile(X86_64, program), &Options::default()).notes(), []);
}
