//! A live process over many cells: what it must keep, what it lets go, and what it links again.

use crate::check;

/// Enough cells, with nothing to keep, for the process to search itself more than once.
fn many_cells() -> String {
    "----\nint filler = puts(\"filler\");\n".repeat(110)
}

#[test]
fn what_a_pointer_leads_to_outlasts_its_name() {
    for target in ["x86-64", "i386", "cs107"] {
        check(&format!(
            r#"%set show off
            %set target {target}
            ----
            const char *literal; int *counter, *strayed; int (*function)(void); long number;
            char packed[9]; int (**in_heap)(void) = malloc(sizeof *in_heap);
            ----
            literal = "kept";
            ----
            int *count(void) {{ static int calls = 7; return &calls; }} counter = count();
            ----
            int table[2] = {{5, 6}}; strayed = table - 5000;
            ----
            int base = 1; int f(void) {{ return base + 10; }} function = f;
            ----
            int f(void) {{ return 20; }} memcpy(packed + 1, &(int (*)(void)){{f}}, sizeof(void *));
            ----
            int f(void) {{ return *"\36"; }} *in_heap = f;
            ----
            const char *names[] = {{"second-hand"}}; number = (long)names * 1;
            ----
            void bye(void) {{ puts("bye"); }} atexit(bye);
            ----
            char words[] = "one two"; strtok(words, " ");
            ----
            int count, table, f, names, bye, words;
            {}----
            int base = 2; int (*unpacked)(void); memcpy(&unpacked, packed + 1, sizeof unpacked);
            printf("%s %d %d ", literal, *counter, strayed[5001]);
            printf("%d %d %d ", function(), unpacked(), (*in_heap)());
            printf("%s %s ", *(char **)number, strtok(0, " ")); exit(0);
            ==> stdout "kept 7 6 12 20 30 second-hand two bye\n"
            =/> out-of-bounds"#,
            many_cells()
        ));
    }
}

#[test]
fn findings_still_name_old_cells() {
    check(&format!(
        "%set show off
        int *freed, *local, *block;
        ----
        freed = malloc(4);
        ----
        free(freed);
        ----
        {{ int gone = 1; local = &gone; }}
        ----
        block = malloc(40);
        {}----
        *freed = 1;
        block[10] = 1;
        *local = 1;
        ==> use-after-free
        ==> Cell [2]
        ==> out-of-bounds
        ==> Cell [5]
        ==> dangling-stack
        ==> `gone`",
        many_cells()
    ));
}

#[test]
fn the_stack_and_registers_keep_old_instructions_and_data() {
    check(&format!(
        "%set show off
        ----
        %%asm
        .data
        .Lvalue: .quad 42
        .text
        leaq .Lvalue(%rip), %rbx
        ----
        %%asm
        call .Laway
        movq (%rbx), %rax
        jmp *%r12
        .Laway: pushq $77
        {}----
        %%asm
        nop
        %stack
        ==> pushed 77 77 <- rsp, line 5
        ----
        %%asm
        popq %rcx
        leaq .Lback(%rip), %r12
        ret
        .Lback: nop
        %print $rax
        ==> 42",
        many_cells()
    ));
}

#[test]
fn code_that_nothing_leads_to_goes_and_faults() {
    check(&format!(
        "%set show off
        int f(void) {{ return 1; }} long hidden = ~(long)f;
        ----
        int f(void) {{ return 2; }} hidden = ~(long)f;
        ----
        int f(void) {{ return 3; }} ((int (*)(void))~hidden)()
        ==> result 2;
        {}----
        ((int (*)(void))~hidden)()
        ==> error bad-",
        many_cells()
    ));
}

#[test]
fn the_room_of_replaced_variables_is_used_again() {
    let again = "----
        char large[60 << 20]; int numbers[2000], was = large[49 << 20] + large[0];
        for (int i = 0; i < 2000; i++) numbers[i] = rand();
        large[49 << 20] = large[0] = 1; leaked = malloc(1); was
        ==> result 0;\n";
    for target in ["x86-64", "i386"] {
        check(&format!("%set show off\n%set target {target}\nvoid *leaked;\n{}", again.repeat(14)));
    }
}

#[test]
fn a_replacement_reaches_code_that_only_a_pointer_leads_to() {
    check(
        "int a[2]; int g(void) { return 1; } int f(int i) { return a[i] + g(); } int (*p)(int) = f;
        p(0)
        ==> result 1;
        ----
        int a[2] = {0, 30}; p(1)
        ==> result 31;
        =/> out-of-bounds
        ----
        int later(void); int g(void) { return later(); }
        ----
        1 + 1
        ==> result 2;
        ----
        int later(void) { return 2; }
        ----
        p(1)
        ==> result 32;",
    );
}

#[test]
fn a_replacement_reaches_c_that_only_assembly_calls() {
    check(
        "enum { SIZE = 1 }; char bytes[10]; long inner(void) { return SIZE + sizeof bytes; }
        ----
        %%asm
        outer: jmp inner
        ----
        outer()
        ==> result 11;
        ----
        enum { SIZE = 2 };
        ----
        outer()
        ==> result 12;
        ----
        char bytes[20];
        ----
        outer()
        ==> result 22;",
    );
}

#[test]
fn a_definition_takes_the_place_of_the_librarys() {
    check(
        "int f(void) { return toupper('a'); } f()
        ==> result 65;
        ----
        int toupper(int c) { return 5; }
        ----
        f()
        ==> result 5;",
    );
}

#[test]
fn loose_code_that_is_jumped_back_into_sees_the_newest_variables() {
    check(
        r#"jmp_buf place; int n = 0; if (setjmp(place)) printf("%d", n);
        ----
        int n = 5; longjmp(place, 1);
        ==> stdout "5"
        =/> out-of-bounds"#,
    );
}

#[test]
fn a_new_variable_is_zero_though_an_old_one_was_overrun() {
    check(
        "int small[2], *p = small; for (int i = 4; i < 16; i++) p[i] = 7;
        ==> out-of-bounds
        ----
        int fresh[4]; fresh[3]
        ==> result 0;",
    );
}

#[test]
fn a_replaced_variable_is_not_named_as_a_pointer() {
    check(
        "char *block = malloc(8), *other = block;
        ----
        char *other = 0;
        %heap
        ==> <- block
        =/> <- other",
    );
}

#[test]
fn a_remembered_show_draws_only_in_its_own_function() {
    check(
        "int f(void) {
            return 1;
        }
        int g(void) {
            return 2; // @show Inside g
        }
        int h(void) {
            return 3; // @show Inside h
        }
        ----
        f()
        =/> Inside g
        ----
        g()
        ==> Inside g
        ----
        for (int i = 0; i < 1000; i++) f();
        h() + h()
        ==> Inside h
        =/> Inside g",
    );
}

#[test]
fn views_show_the_newest_definition_or_the_one_that_failed() {
    check(
        "int f(void) { return 111; } f()
        ----
        int f(void) { return 222; }
        ----
        1 + 1
        ----
        %disasm f
        ==> $222
        ----
        int f(void) { return 333 + *(int *)0; } f()
        ==> error bad-address
        ----
        %disasm f
        ==> $333",
    );
}

#[test]
fn a_function_that_has_run_takes_a_later_definition_of_a_built_in() {
    check(
        "int f(int n) { return abs(n); }
        f(-3)
        ==> result 3;
        ----
        int abs(int n) { return 42; }
        ----
        f(-3)
        ==> result 42;
        ----
        register long top asm(\"rsp\");
        ==> error",
    );
}
