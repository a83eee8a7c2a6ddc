//! The checks of the x86 targets hold here too.

use crate::{assemble, compile, run};

/// The mistake is on the last line.
#[track_caller]
fn check_c(body: &str, kind: &str) {
    let text = format!(
        "#include <stdlib.h>\n#include <string.h>\nint global[2], after;\n\
         int *escape(void) {{ int gone = 1, *p = &gone; return p; }} int none(void) {{}}\n\
         int main(void) {{ {body} }}"
    );
    let line = text.lines().count() as u32;
    assert_eq!(run([compile(&text)]).findings.first(), Some(&(kind, line)));
}

#[track_caller]
fn check_assembly(lines: &str, kind: &str) {
    let text = format!("<main>:\n{lines}");
    let line = text.lines().count() as u32;
    assert_eq!(run([assemble(&text)]).findings.first(), Some(&(kind, line)));
}

#[test]
fn in_c() {
    check_c("int a[2], i = 2; a[i] = 0;", "out-of-bounds");
    check_c("int *p = global; p[2] = 0;", "out-of-bounds");
    check_c("int spare[4]; char name[3]; strcpy(name, \"four\");", "out-of-bounds");
    check_c("struct { char a[2], b[2]; } s; char *p = s.a; p[2] = 0;", "out-of-bounds");
    check_c("char odd; int *p = malloc(4); free(p); malloc(4); *p = 1;", "use-after-free");
    check_c(
        "char odd; int a[2], *p = a; for (int i = 0; i < 900000; i++); p[2] = 0;",
        "out-of-bounds",
    );
    check_c("return *escape();", "dangling-stack");
    check_c("int x; return x;", "uninitialized");
    check_c("return none() + 1;", "uninitialized");
    check_c("int x = 2147483647; x++;", "signed-overflow");
    check_c("int zero = 0; return 1 / zero;", "divide-by-zero");
    check_c("*(char *)\"text\" = 0;", "read-only");
    check_c("char odd, *p = malloc(4);", "leak");
    check_c("return main();", "stack-overflow");
}

#[test]
fn in_assembly() {
    check_assembly("SP = SP - 4; M[SP] = 0\nRET", "unbalanced-stack");
    check_assembly("M[SP] = 7\nRET", "return-address");
    check_assembly("M[SP - 4] = 7", "below-stack");
    check_assembly("SP = SP - 4\nR1 = M[SP]", "uninitialized");
    check_assembly("R1 = M[0]", "bad-address");
    check_assembly("R1 = -2147483648 / -1", "divide-overflow");
    check_assembly("RV = 0", "bad-address");
}
