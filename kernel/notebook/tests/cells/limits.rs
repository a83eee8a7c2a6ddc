//! Past a limit comes a refusal, the notebook's state is whole, and the manual gives the figure.

use notebook::{Output, Session};

use crate::{Collector, with_session};

const MANUAL: &str = include_str!("../../../../docs/limits.md");

/// The message with which `code` fails, having changed nothing.
fn failure(session: &mut Session, code: &str, frontend: &mut Collector) -> String {
    session.execute("%set show off\nint kept = 42;", 1, &mut Collector::default()).unwrap();
    let failure = session.execute(code, 2, frontend).unwrap_err();
    let mut after = Collector::default();
    session.execute("kept", 3, &mut after).unwrap();
    assert!(matches!(&after.outputs[..], [Output::Result(it)] if it.data["text/plain"] == "42"));
    failure.evalue
}

/// `row` starts a row of the manual, which gives the same `figure` as the refusal of `code`.
fn check(row: &str, figure: &str, code: &str) {
    let stated = MANUAL.lines().find(|line| line.starts_with(&format!("| {row}"))).expect(row);
    assert!(stated.replace(',', "").contains(&format!(" {figure} ")), "{stated}");
    with_session(|session| {
        let message = failure(session, code, &mut Collector::default());
        assert!(message.replace(',', "").contains(figure), "{message}");
    });
}

#[test]
fn cells_and_runs() {
    check("A cell or", "16 MiB", &" ".repeat((16 << 20) + 1));
    check("A program's code", "512 MiB", "char big[600 << 20]; int main(void) { return *big; }");
    check("The stack", "8 MiB", "void f(void) { char a[4000]; f(); } kept = 0; f();");
    let endless = "static char a[1 << 20]; for (kept = 0;;) write(1, a, sizeof a);";
    check("Output of a run", "64 MiB", &format!("#include <unistd.h>\n{endless}"));
    let wide = format!("int {} = 1;\n", "n".repeat(1 << 19));
    check("Diagrams of a cell", "64 MiB", &(wide + &"%stack\n".repeat(200)));
}

#[test]
fn c() {
    check("Nesting, or", "4000", &"(".repeat(5000));
    check(
        "Nesting of macro arguments",
        "500",
        &format!("#define F(a) a\n{}{}", "F(".repeat(600), ")".repeat(600)),
    );
    check("Values made by", "2000000", "int a[] = {[0 ... 3000000] = 1};");
    check("Reach of", "64 MiB", "int a[] = {[100000000] = 1};");
}

#[test]
fn assembly() {
    check("Nesting of macros", "200", "%%asm\n.macro again\nagain\n.endm\nagain");
    check("Statements after", "2000000", "%%asm\n%rep 1000000000\n%endrep\nnop");
    check("Contents of", "256 MiB", "%%asm\n.data\nbig: .fill 300000000, 1, 1");
}

#[test]
fn a_name_that_is_far_too_long_gets_no_suggestion() {
    let name = "n".repeat(200_000);
    with_session(|session| {
        let code = format!("int {name}a; {name}b = 1;");
        assert!(failure(session, &code, &mut Collector::default()).contains("is not declared"));
    });
}

#[test]
fn getopt_survives_an_index_far_beyond_the_arguments() {
    let code = "#include <unistd.h>\nchar *v[] = {\"a\", 0}; optind = -1; getopt(1, v, \"x\");";
    with_session(|session| {
        assert!(failure(session, code, &mut Collector::default()).contains("getopt"))
    });
}

/// None of these runs anything, so only the compilers and the drawing can notice the interrupt.
#[test]
fn compiling_and_drawing_can_be_interrupted() {
    for code in ["int f(void) { return 1; }", "%%asm\nf: ret", "%%cs107\nf:\nRET", "%stack"] {
        let mut frontend = Collector::default();
        frontend.flag.set(true);
        with_session(|session| {
            assert!(failure(session, code, &mut frontend).contains("interrupted"))
        });
    }
}
