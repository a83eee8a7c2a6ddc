//! A variable's value on one line, on both x86 targets.

use inspect::moment;
use inspect::value::Activation;
use program::{Source, Target};

use crate::runs;

/// The line for `v`, with any address in front left out.
fn check(declarations: &str, expected: &str) {
    let text = format!(
        "#include <stdlib.h>\nint f(void);\nint main(void) {{ {declarations} (void)&v; return 0; }}\nint f(void) {{ return 0; }}"
    );
    for target in [Target::X86_64, Target::I386] {
        let run = runs::run(&Source::new("value.c", &text), target);
        let process = run.at(moment::automatic(&run));
        let variables = Activation::running(process.machine()).variables();
        let line = variables
            .iter()
            .find(|it| it.variable.name == "v")
            .unwrap()
            .value
            .line(process.machine());
        let rest =
            line.strip_prefix("0x").and_then(|it| it.split_once(' ')).map_or(&*line, |it| it.1);
        assert_eq!(rest, expected, "{declarations} on {target}");
    }
}

#[test]
fn numbers() {
    check("int v = -7;", "-7");
    check("unsigned long long v = -1;", "18446744073709551615");
    check("char v = 'a';", "97 'a'");
    check("unsigned char v = 200;", "200");
    check("float v = 0.1f;", "0.1");
    check("long double v = -2.5L;", "-2.5");
    check("enum { A, B = -4 } v = B;", "B");
    check("int v; *(char *)&v = 1;", "0x??????01");
    check("int v;", "<uninitialized>");
}

#[test]
fn aggregates() {
    check("int v[2][2] = {{1, 2}, {3}};", "{{1, 2}, {3, 0}}");
    check("int n = 2, v[n]; v[0] = 5;", "{5, <uninitialized>}");
    check(r#"char v[9] = "a\"b\n栈";"#, r#""a\"b\n栈""#);
    check(
        "struct { int a : 3; unsigned b : 9; union { short c; }; } v = {-2, 300, {4}};",
        "{a = -2, b = 300, c = 4}",
    );
}

#[test]
fn pointers() {
    check("int *v = 0;", "NULL");
    check("struct { int a, b[3]; } s; int *v = &s.b[2];", "<s.b[2]>");
    check("int a[2], b[2], *v = a + 2; b[0] = 0;", "<one past the end>");
    check("int *v = malloc(4); free(v);", "<dangling>");
    check("int *v; { int gone; v = &gone; }", "<dangling>");
    check("int *v = (int *)8;", "<invalid>");
    check(r#"const char *v = "text" + 1;"#, r#""ext""#);
    check("int (*v)(void) = f;", "<f>");
}
