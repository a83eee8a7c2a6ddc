//! Which moment a `@show` comment draws.

use crate::check;

/// `s` must be drawn with this value.
fn check_body(body: &str, value: u32) {
    for target in ["x86-64", "i386", "cs107"] {
        let start = format!("%%c --target {target} --detail simple");
        let end = format!("==> diagram here\n==> s int {value}\n=/> @show on line\n");
        check(&format!(
            "{start}\nint s = 0;\nvoid f(void) {{\n{body}\n}}\nint main() {{ f(); }}\n{end}"
        ));
    }
}

#[test]
fn at_the_end_of_a_function() {
    check_body("s = 71;\n// @show here", 71);
    check_body("s = 71;\nint unused;\n// @show here", 71);
    check_body("{\ns = 71;\n} // @show here", 71);
    check("void f(void) {\nint s = 71;\n} // @show here\nf();\n==> diagram here\n==> 71");
    check("void f(void) {\nint a; // @show here\n}\nf();\n==> diagram here");
    check("void f(void) {\n// @show here\n}\nf();\n==> diagram here");
}

#[test]
fn after_a_statement_that_holds_others() {
    check_body("for (int i = 1; i <= 4; i++) {\ns += i;\n}\n// @show here", 10);
    check_body("for (int i = 1; i <= 4; i++)\ns += i;\n// @show here", 10);
    check_body("do\ns += 7;\nwhile (s < 20);\n// @show here", 21);
    check_body("if (s) {\ns = 1;\n} else {\ns = 71;\n}\n// @show here", 71);
    check_body("while (s < 50) {\ns += 11;\nif (s > 99)\ns = 0;\n// @show#2 here\n}", 22);
    check_body("if (!s) {\ns = 71;\n// @show here\n} else if (s > 1) {\ns = 2;\n}", 71);
    check("int s = 0;\nfor (int i = 1; i <= 4; i++) {\ns += i * 11;\n}\n// @show\n==> 110");
    check("%%asm\nmov $3, %ecx\nxor %eax, %eax\n1: add $37, %eax\nloop 1b\n# @show\n==> 111");
}

#[test]
fn where_control_does_not_come() {
    check("int s = 0;\nif (s) {\n// @show\n}\n==> has no code beside it");
    check("int s = 0;\nif (s) {\ns++;\n// @show\n}\n==> never reached");
    check("int s = 0;\n// @show#2\nfor (int i = 0; i < 3; i++) {\ns++;\n}\n==> reached 1 time");
}

#[test]
fn in_an_inline_function_of_an_earlier_cell() {
    check(
        "static int square(int n) { return n * n; }
        static inline int cube(int n) {
        int r = n * n * n; // @show here
        return r;
        }
        ----
        square(3) + cube(5)
        ==> diagram here
        ==> cube
        ==> 125",
    );
}

#[test]
fn in_cs107_code_that_is_given_its_label() {
    check(
        "%%cs107
        R1 = M[SP + 4];
        BEQ R1, 0, PC + 16; // @show here
        SP = SP - 4;
        M[SP] = 0;
        CALL <down>;
        RET;
        ----
        %%cs107
        SP = SP - 4;
        M[SP] = 0;
        CALL <down>;
        ==> diagram here",
    );
}

#[test]
fn beside_part_of_a_statement_and_before_another_path() {
    check_body("for (int i = 1; i < 4; i++)\ns = s + 11 *\ni; // @show here", 11);
    check_body("if (!s)\ns = 71;\n// @show here\nelse\ns = 2;", 71);
    check_body("switch (s) {\ncase 0:\ns = 71;\nbreak;\n// @show here\ncase 1:\ns = 2;\n}", 71);
    check_body("while (s < 50) {\n#if 0\n{\n#endif\ns += 11;\n// @show here\n}\ns = 2;", 11);
    check("int s = 0;\ns++;\n// @show#2\ndo {\ns++;\n} while (s < 5);\n==> reached 1 time");
}

#[test]
fn under_recursion_the_innermost_call_comes_first() {
    let down = "void down(int n) {\nif (n)\ndown(n - 1);\n// @show#2 here\n}\ndown(3);";
    check(&format!("{down}\n==> diagram here\n==> running\n==> n int 1"));
}

#[test]
fn loose_code_ends_before_a_definition() {
    check("int x;\nx = 71;\n// @show here\nint twice(int n) { return 2 * n; }\n==> diagram here");
    check("%%asm\nmov $3, %ecx\ntop: nop\nloop top\n# @show here\nunused: ret\n==> diagram here");
}

#[test]
fn on_a_closing_brace_that_has_no_code() {
    check(
        "%%c --target cs107
        int one(void) {
        return 1;
        } // @show here
        int main(void) {
        return one() - 1;
        }
        ==> diagram here (one",
    );
}
