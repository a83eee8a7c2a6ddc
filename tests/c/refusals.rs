//! What ends a program early: the back end's own errors, and a dead canary.

use crate::{I386, X86_64, run};

fn check(body: &str, flags: &[&str], status: i32, message: &str) {
    let scratch = tempfile::tempdir().unwrap();
    let source = scratch.path().join("case.c");
    std::fs::write(&source, format!("int main(void) {{ int a = 1; {body} }}")).unwrap();
    for target in [X86_64, I386] {
        let output = run(target.stackbook("run", &source).args(flags));
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(status) && said.contains(message), "{body}\n{said}");
    }
}

#[test]
fn errors() {
    for (body, message) in [
        (r#"asm("mov %eax, %0" : "=r"(a));"#, "write a register as `%%eax`"),
        (r#"asm("inc %1" : "+r"(a));"#, "no operand `%1`"),
        (r#"asm("" : : "t"(1.0));"#, "the constraint \"t\""),
        (r#"asm("" : "=@ccz"(a));"#, "the constraint \"=@ccz\""),
        (r#"register int b asm("exa");"#, "`exa` is not a register"),
        (r#"asm("" : : : "exa");"#, "`exa` is not a register"),
        ("char huge[2000000000]; huge[0] = 1;", "more than 1 GiB"),
    ] {
        check(body, &[], 125, message);
    }
}

#[test]
fn an_overflow_kills_the_canary() {
    let body = "char name[8]; for (a = 0; a < 12; a++) name[a] = 'x';";
    check(body, &["--canary", "on"], 134, "stack smashing detected");
}
