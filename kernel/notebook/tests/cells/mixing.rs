//! C and assembly across cells, and across targets.

use crate::check;

#[test]
fn each_calls_the_other() {
    check(
        "long inner(long x) { return x + 1; }
        ----
        %%asm
        outer: subq $8, %rsp
        call inner
        addq %rax, %rax
        addq $8, %rsp
        ret
        ----
        long outer(long);
        outer(4)
        ==> result 10;
        ----
        long inner(long x) { return x + 2; }
        ----
        outer(4)
        ==> result 12;
        ----
        %%asm
        inner: movq $50, %rax
        ret
        ----
        outer(4)
        ==> result 100;
        ----
        int main(void) { return outer(0); }
        ==> Exit status 100.",
    );
}

#[test]
fn a_replaced_routine_reaches_its_old_neighbours_but_plain_labels_stay_their_own() {
    check(
        "%%asm
        .data
        value: .long 3
        .text
        helper: movl $10, %eax
        ret
        both: call helper
        addl value(%rip), %eax
        jmp done
        done: ret
        ----
        both()
        ==> result 13;
        ----
        %%asm
        .data
        value: .long 1000
        .text
        helper: movl $20, %eax
        ret
        done: ud2
        ----
        both()
        ==> result 23;
        ----
        int main(void) { return both(); }
        ==> Exit status 23.",
    );
}

#[test]
fn assembly_picks_its_target_and_c_follows_it() {
    check(
        "%%asm
        first: pushl %ebp
        movl 8(%esp), %eax
        popl %ebp
        ret
        ----
        first(6) + sizeof(void *)
        ==> i386
        ==> result 10;
        ----
        sizeof(void *)
        ==> result 8;
        ----
        %%asm
        pushl $1
        ----
        %%asm
        movl $2, %eax
        ==> i386",
    );
}

#[test]
fn definitions_serve_every_target() {
    check(
        "int width(void) { return sizeof(long); }
        ----
        width()
        ==> result 8;
        ----
        %set target i386
        width()
        ==> result 4;
        ----
        %%cs107
        <seven>:
        RV = 7;
        RET;
        ----
        %set target cs107
        seven() + width()
        ==> result 11;",
    );
}

#[test]
fn a_program_with_no_exit_is_told_so() {
    check(
        "%%asm
        _start: movl $1, %eax
        movl $2, %ebx
        ==> error bad-address: Cell [1], line 3: This is the last instruction",
    );
}

#[test]
fn a_function_that_gcc_would_replace_is_called_if_a_cell_defines_it() {
    check(
        "%%asm
        abs: strcmp: movl $42, %eax
        ret
        ----
        abs(-1) + strcmp(\"a\", \"b\")
        ==> result 84;
        ----
        long labs(long n) { return 7; }
        labs(-1);
        ----
        labs(-1)
        ==> result 7;",
    );
}
