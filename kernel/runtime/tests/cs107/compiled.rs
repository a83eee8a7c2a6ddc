//! C on the CS107 machine: the course's style and layout, and the types that it lacks.

use program::debug::Place;

use crate::{compile, first_error, listing, run, succeed};

#[track_caller]
fn check_listing(c: &str, expected: &str) {
    assert_eq!(listing(compile(c)).join("; "), expected);
}

#[track_caller]
fn check_output(body: &str, expected: &str) {
    let includes = "#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>\n";
    let outcome = run([compile(&format!("{includes}int main(void) {{ {body} }}"))]);
    assert_eq!((outcome.output.as_str(), outcome.status, outcome.findings), (expected, 0, vec![]));
}

#[test]
fn code_is_in_the_style_of_the_course() {
    check_listing(
        "void poke(void) { char tag[8]; short *at; at = (short *)(tag + 6); *at = 9; }",
        "SP = SP - 12; R1 = SP + 10; M[SP] = R1; R1 = M[SP]; M[R1] =.2 9; SP = SP + 12; RET",
    );
    check_listing(
        "int power(int n) { if (n == 0) return 1; return 2 * power(n - 1); }",
        "R1 = M[SP + 4]; BNE R1, 0, PC+12; RV = 1; RET; SP = SP - 4; R1 = M[SP + 8]; R1 = R1 - 1; \
         M[SP] = R1; CALL <power>; SP = SP + 4; RV = RV * 2; RET",
    );
}

#[test]
fn the_activation_record_has_no_padding() {
    let c = "void f(int first, char second, int *third) { char odd[3]; int count; short last; }";
    let debug = succeed(compile(c)).debug.unwrap();
    let places: Vec<_> = debug.functions[0].variables.iter().map(|it| it.place).collect();
    assert_eq!(places, [4, 8, 9, -3, -7, -9].map(Place::Frame));
    check_output("struct { char c; int i; } s; printf(\"%zu\", sizeof s);", "5");
}

#[test]
fn floats_and_the_doubles_that_libc_needs() {
    check_output("float x = 3; x = x / 2.0; printf(\"%.2f %d\", x, x > 0.5);", "1.50 1");
    check_output(
        "int n = 49; float root = sqrt(n); printf(\"%g %d\", root, (int)floor(root));",
        "7 7",
    );
    check_output("double exact = 0.1; printf(\"%.17g\", exact);", "0.10000000000000001");
    check_output("float x = 1; printf(\"%x\", *(int *)&x + 1);", "3f800001");
    check_output(
        "float zero = 0, nan = zero / zero; printf(\"%d%d\", nan < 1, !(nan >= 1));",
        "01",
    );
}

#[test]
fn structs_fields_and_growing_frames() {
    check_output("div_t d = div(17, 5); printf(\"%d %d\", d.quot, d.rem);", "3 2");
    check_output(
        "struct { unsigned a : 3; int b : 31; } s = {5, -9}; s.b *= 1000; printf(\"%d %d\", s.a, s.b);",
        "5 -9000",
    );
    check_output(
        "for (int n = 1; n < 4; n++) { char text[n + 1]; snprintf(text, n + 1, \"xyz\"); puts(text); }",
        "x\nxy\nxyz\n",
    );
}

#[test]
fn wide_types_are_refused() {
    for (body, message) in [
        ("long long big = 1;", "has no `long long`"),
        ("long double x = 1;", "has no `long double`"),
        ("double x = 1; x += 2;", "no arithmetic on `double`"),
        ("float x = 1; return x * 0.1;", "no arithmetic on `double`"),
        ("asm(\"nop\");", "for the x86 targets"),
    ] {
        let error = first_error(compile(&format!("int main(void) {{ {body} }}")));
        assert!(error.message.contains(message), "{}", error.render(false));
    }
}
