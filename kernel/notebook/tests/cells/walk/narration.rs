//! The stages of a call, told in order on each target.

use super::Walker;

const ADD: &str = "int add(int a, int b) { int c = a + b; return c; }
int main(void) { int sum = add(40, 2); return sum - 42; }";

fn check(cells: &[&str], phrases: &[&str]) -> String {
    let mut walker = Walker::after(cells, &[]);
    walker.ask("%goto start");
    let headline = |text: String| text.lines().nth(1).unwrap().to_owned() + "\n";
    let told: String = (0..30).map(|_| headline(walker.ask("%stepi"))).collect();
    let mut rest = told.as_str();
    for phrase in phrases {
        rest = rest.split_once(phrase).unwrap_or_else(|| panic!("no {phrase:?} in\n{told}")).1;
    }
    told
}

#[test]
fn system_v() {
    check(
        &[ADD],
        &[
            "places an argument for add: 2 in esi",
            "call pushes the return address",
            "pushes the old rbp",
            "marks the base of add's frame",
            "A parameter is a copy of its argument, in add's own frame: a = 40",
            "c becomes 42",
            "add's result, 42, goes in eax",
            "add's frame is torn down",
            "add returns to main with the result 42",
            "sum becomes 42",
        ],
    );
}

#[test]
fn cdecl() {
    check(
        &["%set target i386", ADD],
        &[
            "places an argument for add on the stack: 2",
            "Space is made for add's locals",
            "main, the caller, removes the arguments: esp rises by 8 bytes",
        ],
    );
}

#[test]
fn cs107() {
    check(
        &["%set target cs107", ADD],
        &["CALL pushes the saved PC", "goes in RV", "RET pops", "removes the arguments"],
    );
}

#[test]
fn assembly() {
    let code = "%%asm
        square: pushq %rbx; movl %edi, %ebx; imull %ebx, %ebx; movl %ebx, %eax; popq %rbx; ret
        main: pushq %rax; movl $7, %edi; call square; popq %rcx; ret";
    check(
        &[code],
        &[
            "places an argument for square: 7 in edi",
            "pushes rbx, which is callee-saved",
            "ebx becomes 49",
            "square's result, 49, goes in eax",
            "gives rbx back",
        ],
    );
}

#[test]
fn simple_detail_has_no_registers_or_addresses() {
    let told = check(
        &["%set detail simple", ADD],
        &["copies of the arguments", "A new frame for add", "add's result, 42, is put aside"],
    );
    for word in ["rbp", "rsp", "eax", "edi", "0x", "main+"] {
        assert!(!told.contains(word), "{word} in\n{told}");
    }
}
