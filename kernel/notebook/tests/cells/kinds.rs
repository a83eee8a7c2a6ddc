//! The four kinds of cell, and what lasts from one to the next.

use crate::check;

#[test]
fn definitions_are_remembered_and_replaced() {
    check(
        "int base(void) { return 1; }
        int twice(void) { return 2 * base(); }
        =/> diagram
        ----
        twice()
        ==> result 2;
        ----
        int base(void) { return 21; }
        ----
        twice()
        ==> result 42;",
    );
}

#[test]
fn a_program_runs_fresh_with_the_definitions_it_uses() {
    check(
        r#"int counter = 5;
        int next(void) { return ++counter; }
        ----
        next()
        ==> result 6;
        ----
        #include <stdio.h>
        int main(void) { printf("%d", next()); return 3; }
        ==> stdout "6"
        ==> diagram next
        ==> Exit status 3.
        ----
        next()
        ==> result 7;"#,
    );
}

#[test]
fn any_program_can_follow_any_other() {
    check(
        r#"#include <stdio.h>
        #define N 3
        struct node { char key; };
        typedef int item;
        int abs(int x) { return 99; }
        int main(void) { printf("%d", abs(N)); }
        ==> stdout "99"
        ----
        %%asm
        main: jmp exit
        exit: xorl %eax, %eax
        ret
        ----
        #include <stdio.h>
        #include <stdlib.h>
        struct node { long a, b; };
        int main(void) { double item = 2; int *p = 0, N = -4; printf("%zu %d %g", sizeof(struct node), abs(N), item); exit(7); }
        ==> stdout "16 4 2"
        ==> Exit status 7."#,
    );
}

#[test]
fn the_live_process_keeps_variables_heap_and_stack() {
    check(
        "int *p = malloc(2 * sizeof *p); p[1] = 8;
        ----
        p[1] + 1
        ==> result 9;
        ----
        %%asm
        pushq $5
        movq $7, %rbx
        ----
        p[1] = 0;
        ----
        %%asm
        popq %rax
        addq %rbx, %rax
        ==> rax 12",
    );
}

#[test]
fn a_failed_cell_changes_nothing_and_can_be_inspected() {
    check(
        "int x = 1; int f(void) { return 1; } x++;
        ----
        int f(void) { return 2; } x = 50; *(int *)0 = 0;
        ==> diagram bad-address
        ==> error bad-address: Cell [2], line 1
        ----
        %stack
        ==> 50
        ----
        int f(void) { return 3; } x = 60; while (1) {}
        ==> error KeyboardInterrupt
        ----
        int f(void) { return 4 }
        ==> error CompileError: Cell [5], line 1
        ----
        %%c --limit 1000
        x = 70; while (1) {}
        ==> error LimitReached
        ----
        10 * x + f()
        ==> result 21;",
    );
}

#[test]
fn exit_in_loose_code_leaves_the_live_process_usable() {
    check(
        "int x = 1; x++;
        ----
        x = 9; exit(4);
        ==> Exit status 4.
        ----
        x
        ==> result 2;",
    );
}

#[test]
fn input_comes_from_prompts_or_the_option() {
    check(
        r#"int n, sum = 0; printf("n? "); while (scanf("%d", &n) == 1) sum += n; sum
        <== 1 2
        <== 4
        <== ^D
        ==> stdout "n? "
        ==> prompt
        ==> Typed: 1 2 ⏎ 4 ⏎ ^D
        ==> result 7;
        ----
        %%c --stdin "5\n6" --args "a 'b c'"
        int main(int argc, char **argv) { int a, b; scanf("%d%d", &a, &b); printf("%d %d %s", a * b, argc, argv[2]); }
        ==> stdout "30 3 b c"
        =/> prompt"#,
    );
}

#[test]
fn expect_makes_a_mistake_pass_and_its_absence_fail() {
    check(
        "%%c --expect divide-by-zero
        int main(void) { int zero = 0; return 1 / zero; }
        ==> diagram divide-by-zero
        ----
        %%c --expect compile-error
        int f(void) { return nothing; }
        ==> nothing
        ----
        %%c --expect leak
        int main(void) { return 0; }
        ==> error ExpectationNotMet",
    );
}

#[test]
fn long_output_is_cut_and_characters_stay_whole() {
    check(
        r#"for (int i = 0; i < 3000; i++) printf("%1000s", "");
        ==> the program wrote 1,951,424 more bytes
        ----
        write(1, "\xe6\xa0", 2); for (int i = 0; i < 500000; i++) {} write(1, "\x88", 1);
        ==> stdout "栈""#,
    );
}
