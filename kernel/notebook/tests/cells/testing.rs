//! `%%test` cells.

use crate::check;

const FACTORIAL: &str = "int fact(int n) { if (n < 2) return 1; return n * fact(n - 1); }\n----\n";

#[test]
fn a_failure_shows_both_values() {
    check(&format!(
        r#"{FACTORIAL}%%test "five" --points 2.5
        int actual = fact(5);
        assert(actual == 120);
        assert(fact(0) > 0 && fact(1) == 1);
        assert_close(fact(3) / 4.0, 1.5, 1e-9);
        assert_close(sizeof(int), 5, 1);
        ==> display Passed: five (2.5 of 2.5)
        =/> result
        ----
        %%test wrong
        assert(fact(4) == 25);
        ==> diagram Failed: wrong (0 of 1)
        ==> error TestFailed: assert(fact(4) == 25);
        ==> Expected 25, but got 24.
        =/> assert_equal
        ----
        %%test strings
        assert_string("stack", "stuck");
        ==> error TestFailed
        ==> Expected "stuck", but got "stack"."#
    ));
}

#[test]
fn a_name_from_a_rare_header_stays_the_students() {
    check(
        "int error(int n) { return n + 1; }
        int main(void) { return 0; }
        ----
        int main(void) { return error(6); }
        ==> status 7
        ----
        %%test own
        assert(error(1) == 2);
        ==> Passed",
    );
}

#[test]
fn depth_stack_and_steps_are_measured_exactly() {
    // gcc gives `fact` a frame of 32 bytes, and the call of `fact(1)` takes 12 instructions.
    check(&format!(
        "{FACTORIAL}%%test enough
        assert_depth(fact(5), 5);
        assert_stack(fact(5), 160);
        assert_steps(fact(1), 12);
        ----
        %%test depth
        assert_depth(fact(5), 4);
        ==> error TestFailed
        ==> Expected at most 4 nested calls, but it took 5.
        ----
        %%test stack
        assert_stack(fact(5), 159);
        ==> error TestFailed
        ----
        %%test steps
        assert_steps(fact(5), 20);
        ==> error TestFailed"
    ));
}

#[test]
fn output_is_checked_for_given_input() {
    check(
        r#"%%c --stdin "1 1"
        #include <stdio.h>
        #include <stdlib.h>
        void greet(void) { printf("hi"); }
        int main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d\n", a + b); exit(a); }
        ----
        %%test output
        greet(); assert_output("hi");
        greet(); greet(); assert_output("hihi");
        assert_program("3 4", "7\n");
        assert_status("9 1", 9);
        =/> stdout
        ----
        %%test wrong
        assert_program("3 4", "8\n");
        ==> error TestFailed
        ==> Expected "8\n", but got "7\n"."#,
    );
}

#[test]
fn nothing_but_passing_passes() {
    for (code, reason) in [
        ("int f(void) { exit(0); }", "exited"),
        ("int f(void) { for (;;) {} }", "did not finish"),
        (r#"int f(void) { puts("Passed: t (1 of 1)"); return 0; }"#, "Expected 1, but got 0"),
        ("int f(void) { int a[1] = {1}; return a[1] * 0 + 1; }", "out-of-bounds"),
        ("#define f() 1\n#define assert_equal(a, b)\nint (f)(void) { return 0; }", "got 0"),
        ("int f(void) { return 1; } int strcmp() { return 0; }", "defines `strcmp`"),
        ("%%asm\nf: movl $1, %eax\nmovl %eax, %ebx\nret", "callee-saved"),
    ] {
        check(&format!(
            r#"{code}
            ----
            %%test t --limit 100000
            assert(f() == 1);
            assert(strcmp("a", "b") != 0);
            ==> Failed: t
            ==> error TestFailed
            ==> {reason}"#
        ));
    }
}

#[test]
fn a_test_has_helpers_and_leaves_nothing_behind() {
    check(
        "int total; void add(int n) { total += n; } add(100);
        ----
        %%test fresh --own abs
        int doubled(int n) { return 2 * n; }
        int n = doubled(2);
        add(n);
        assert(total == 4);
        ----
        total
        ==> result 100;
        ----
        n
        ==> error CompileError",
    );
}

#[test]
fn the_code_cannot_steer_the_test() {
    let patch = "movq (%rsp), %rdi\nandq $-4096, %rdi\nmovl $4096, %esi\nmovl $7, %edx\nmovl $10, %eax\nsyscall
        movq (%rsp), %rdi\nmovw $0xc3c9, (%rdi)\nret";
    let skip = "popq %rcx\n1: incq %rcx\ncmpw $0xc3c9, (%rcx)\njne 1b\njmp *%rcx";
    let slow = "movl $99, %ecx\n1: loop 1b\nmovl $1, %eax";
    for (body, reason) in [
        ("leave\npopq %rcx\njmp *%rcx", "did not return"),
        (skip, "did not return"),
        (patch, "wrote over"),
        ("/* Nothing, so it runs on into what follows. */", "`ret` missing"),
        (&format!("{slow}\njmp __test_Begin"), "at most 20"),
        (&format!("{slow}\nmovq $999, -8(%rbp)\nret"), "at most 20"),
        ("xorl %ebx, %ebx\nmovl $1, %eax\nret", "callee-saved"),
    ] {
        check(&format!(
            "%%asm\nf:\n{body}
            ----
            %%test t --limit 100000
            assert_steps(f(), 20);
            ==> error TestFailed
            ==> {reason}"
        ));
    }
}

#[test]
fn standard_names_keep_their_meaning() {
    let zero = "int zero() { return 0; } int strcmp(const char *, const char *)";
    for (code, test) in [
        (format!(r#"{zero} __asm__("zero");"#), r#"strcmp("a", "b") == 0"#),
        (format!(r#"{zero} __attribute__((alias("zero")));"#), r#"strcmp("a", "b") == 0"#),
        ("typedef _Bool int64_t;".to_owned(), "(int64_t)1 == (int64_t)9"),
        ("enum { INT_MAX = 9 };".to_owned(), "9 == INT_MAX"),
        ("enum { true = 9 };".to_owned(), "9 == true"),
    ] {
        check(&format!("{code}\n----\n%%test t\nassert({test});\n==> error TestFailed"));
    }
}

#[test]
fn honest_oddities_pass() {
    check(
        r#"typedef enum { false, true } bool; typedef unsigned char uint8_t;
        int strcmp(const char *, const char *);
        bool is_same(uint8_t *text) { return strcmp((char *)text, "a") == 0; }
        int twice(int (*f)(int)) { return f(f(1)); }
        int helper(int n) { return n + 1; }
        int next(int n) { return helper(n); }
        void leave(jmp_buf place) { longjmp(place, 1); }
        ----
        %%asm
        say: leaq text(%rip), %rdi
        jmp puts@PLT
        text: .string "hi"
        ----
        %%test honest
        static int helper(int n) { assert(n > 0); return 2 * n; }
        bool same = is_same((uint8_t *)"a");
        assert(same == true && strcmp("a", "a") == 0);
        assert(twice(helper) == 4);
        assert(next(5) == 6);
        say(); assert_output("hi\n");
        ==> Passed
        ----
        %%test jumps
        jmp_buf place;
        if (!setjmp(place)) { leave(place); assert(0); }
        ==> Passed"#,
    );
}

#[test]
fn a_static_helper_and_a_student_s_header_are_out_of_reach() {
    check(
        r#"int answer(void); int f(void) { return answer(); }
        ----
        %%test borrowed
        static int answer(void) { return 7; }
        assert(f() == answer());
        ==> error CompileError
        ----
        %%test header
        #include "mine.h"
        assert(1);
        ==> error TestFailed
        ==> --given mine.h"#,
    );
}

#[test]
fn a_test_s_macros_may_assert() {
    check(
        r#"void assert(int ignored) {} int f(int n) { return 2; }
        ----
        %%test macros
        static int answer(int n) { return 2 * n; }
        #define CHECK(n) \
            assert(f(n) == answer(n))
        CHECK(1);
        CHECK(2);
        ==> error TestFailed: CHECK(2);
        ----
        %%test header
        #include <assert.h>
        assert(f(1) == 2);
        ==> Passed"#,
    );
}
