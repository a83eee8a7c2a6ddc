//! Which moments are drawn, and the views.

use crate::check;

#[test]
fn the_automatic_diagram_is_of_the_deepest_call() {
    check(
        "int down(int n) { return n ? down(n - 1) : 77; }
        int main(void) { down(2); }
        ==> The deepest call
        ==> n int 2
        ==> n int 1
        ==> returns 77
        ----
        %set show off
        down(1);
        =/> diagram",
    );
}

#[test]
fn show_draws_the_moment_after_its_line() {
    check(
        "int main(void) {
        int sum = 0;
        for (int i = 1; i <= 4; i++) {
        sum += 100 * i; // @show#3 third time @note sum: grows
        }
        // @show after the loop
        return 0; // @show#2
        }
        ==> asks for pass 2, but the line was reached 1 time
        ==> diagram third time
        ==> sum int 600
        ==> grows
        ==> diagram after the loop
        ==> sum int 1000
        =/> deepest",
    );
}

#[test]
fn show_in_a_definition_draws_when_it_is_called() {
    check(
        "int half(int n) {
        int h = n / 2;
        return h; // @show about to return
        }
        ----
        half(84)
        ==> diagram about to return
        ==> h int 42
        ----
        1 + 1
        =/> @show",
    );
}

#[test]
fn show_in_assembly_follows_one_instruction() {
    check(
        "%%asm --beside
        main: pushq $11 # @show pushed
        call inner # @show called
        popq %rcx
        xorl %eax, %eax
        ret
        inner: ret
        ==> diagram pushed
        ==> 11
        ==> called
        ==> inner
        =/> diagram called",
    );
}

#[test]
fn findings_are_displayed_and_the_run_goes_on() {
    check(
        r#"#include <stdio.h>
        int main(void) { int marks[4], i;
        for (i = 0; i <= 4; i++) marks[i] = i;
        puts("on"); }
        ==> stdout "on\n"
        ==> diagram out-of-bounds, line 3
        ==> `marks[4]` is 4 bytes past `marks`
        =/> stderr"#,
    );
}

#[test]
fn views_show_the_latest_run() {
    check(
        r#"char *motto = "hi"; int zero;
        int main(void) { return motto[zero] - 'h'; }
        ----
        %memory
        ==> kernel space
        ==> stack
        ==> .bss
        ==> int zero = 0
        ==> char *motto = 0x402000
        ==> "hi"
        ==> main
        ==> reserved
        ----
        %registers
        ==> rip
        ==> main+
        ==> ZF=
        ----
        %disasm main --syntax intel
        ==> int main(void)
        ==> push rbp"#,
    );
}

#[test]
fn layout_and_disasm_need_no_run() {
    check(
        "struct pair { char tag; double weight; };
        int add(int a, int b) { int c = a + b; return later(c); }
        ----
        %layout add
        ==> rbp-4 c int
        ==> rbp-20 a int 4 bytes from edi
        ----
        %layout add --target i386
        ==> ebp+12 b
        ----
        %layout struct pair
        ==> Size 16 bytes, alignment 8.
        ==> padding offset 1 7 bytes
        ----
        %disasm add
        ==> movl %edi, -20(%rbp) # a
        ==> call later",
    );
}

#[test]
fn a_crowded_frame_keeps_what_is_pointed_at_or_noted() {
    let variables: String = (0..60).map(|n| format!("int v{n} = {n}; look(&v{n});\n")).collect();
    check(&format!(
        "%set show off
        int look(int *p) {{ return *p; }}
        int main(void) {{\n{variables}}}
        %break look
        %continue 31
        ==> slots left out
        ==> v30 int 30
        ==> slots left out
        ----
        int main(void) {{\n{variables}return 0; // @show @note v25: this one\n}}
        ==> v25 int 25
        =/> not in this picture"
    ));
}

#[test]
fn each_hidden_global_is_counted_once() {
    let names: Vec<String> = (0..20).map(|n| format!("g{n}")).collect();
    let (list, sum) = (names.join(", "), names.join(" + "));
    let main = format!("int main(void) {{ int n = {sum}, *p = &g19, *q = &g18; return n; }}");
    check(&format!("%%c --blocks 5\nint {list};\n{main}\n==> 15 more globals"));
}

#[test]
fn views_follow_a_replacement_and_their_flags() {
    check(
        "int f(int n) { int old_local = n; return old_local; }
        f(1);
        ----
        %%asm
        f: mov $7, %eax
        ret
        ----
        f(1);
        %layout f
        =/> old_local
        ==> error
        ----
        int main(void) { return 0; }
        %disasm --target i386
        ==> %ebp
        ----
        int x = 1;
        x++;
        ----
        x++;
        %symbols --target i386
        ==> error",
    );
}
