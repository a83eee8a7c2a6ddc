//! Files past a limit, given to each command under a cap on memory and processor time.

use std::fs::File;
use std::process::Command;

use crate::{Done, Folder};

/// The kibibytes include 256 MiB of stack, and the seconds are for a build with no optimisation.
const CAPS: &str = r#"ulimit -d 1500000 && ulimit -t 60 && ulimit -c 0 && exec "$0" "$@""#;

const NOTEBOOK_COMMANDS: [&str; 3] =
    ["exec book.ipynb -o out.ipynb", "verify book.ipynb", "figures book.ipynb -o figures"];

fn capped(folder: &Folder, line: &str) -> Done {
    let mut shell = Command::new("sh");
    shell.args(["-c", CAPS, env!("CARGO_BIN_EXE_stackbook")]).env("RAYON_NUM_THREADS", "2");
    folder.run_with(shell, line)
}

fn expect(folder: &Folder, line: &str, status: i32, words: &str) {
    let Done { status: got, stdout, stderr } = capped(folder, line);
    let said = stderr + &stdout;
    assert!(got == status && said.contains(words), "{line}: {got}, not {words:?}: {said:.500}");
}

/// The submission `in/wrong` gets a zero with these words, and the one after it its point.
fn expect_grades(folder: &Folder, words: &str) {
    folder.notebook("teacher.ipynb", &["%%test runs\nassert_status(\"\", 0);"]);
    folder.write("in/z.c", "int main(void) { return 0; }");
    expect(folder, "grade --tests teacher.ipynb in -o grades.csv", 0, "Graded 2");
    let sheet = folder.read("grades.csv");
    assert!(sheet.contains("\nwrong,0,0,") && sheet.contains("\nz.c,1,1,"), "{sheet:.500}");
    assert!(sheet.contains(words), "not {words:?}: {sheet:.500}");
}

/// Met as the program is compiled, or only after that, when `run` exits with this status.
enum Met {
    Compiling,
    Later(i32),
}

fn check(name: &str, text: &str, met: Met, words: &str) {
    let folder = Folder::new();
    for place in ["", "in/wrong/"] {
        folder.write(&format!("{place}{name}"), text);
        File::create(folder.0.path().join(place).join("large")).unwrap().set_len(65 << 20).unwrap();
    }
    let (status, layout_status, layout_words) = match met {
        Met::Compiling => (125, 125, words),
        Met::Later(status) => (status, 0, ""),
    };
    expect(&folder, &format!("run {name} --svg out.svg --report out.json"), status, words);
    expect(&folder, &format!("layout {name}"), layout_status, layout_words);
    expect_grades(&folder, words);

    let header = if name.ends_with(".c") { "" } else { "%%asm\n" };
    folder.notebook("book.ipynb", &["int kept = 6;", &format!("{header}{text}"), "kept * 7"]);
    expect(&folder, "exec book.ipynb -o book.ipynb", 1, words);
    assert_eq!(folder.json("book.ipynb")["cells"][2]["outputs"][1]["data"]["text/plain"][0], "42");
    expect(&folder, "verify book.ipynb", 0, "book.ipynb: verified\n");
    expect(&folder, "figures book.ipynb -o figures", 1, words);
}

/// Sixty lines, each of which uses the one before it twice.
fn doubling(line: impl Fn(u32, u32) -> String) -> String {
    (0..60).map(|last| line(last + 1, last) + "\n").collect()
}

#[test]
fn sizes() {
    check("a.c", &format!("//{}", "x".repeat(16 << 20)), Met::Compiling, "16 MiB");
    check("a.c", "#include \"large\"", Met::Compiling, "64 MiB");
    check("a.s", ".incbin \"large\"", Met::Compiling, "64 MiB");
    check("a.s", ".data\nbig: .fill 300000000, 1, 1", Met::Compiling, "256 MiB");
    check("a.s", "f: .balign 1 << 30", Met::Compiling, "2 MiB");
    check("a.c", "int a[] = {[0 ... 3000000] = 1};", Met::Compiling, "2000000");
    check("a.c", "int a[] = {[100000000] = 1};", Met::Compiling, "64 MiB");
    check("a.c", "int main(void) { char a[3L << 30]; }", Met::Compiling, "1 GiB");
    check("a.c", "char a[600 << 20]; int main(void) { return *a; }", Met::Later(125), "512 MiB");
}

#[test]
fn nesting() {
    check("a.c", &format!("int a = {}", "(".repeat(5000)), Met::Compiling, "4000 deep");
    check("a.c", "#include \"a.c\"", Met::Compiling, "200 deep");
    let arguments = format!("#define F(a) a\n{}{}", "F(".repeat(600), ")".repeat(600));
    check("a.c", &arguments, Met::Compiling, "500 deep");
    check("a.s", ".macro again\nagain\n.endm\nagain", Met::Compiling, "200 deep");
    check("a.asm", "%include \"a.asm\"", Met::Compiling, "200 deep");
}

#[test]
fn growth_in_c() {
    let twice = "#if __INCLUDE_LEVEL__ < 99\n#include \"a.c\"\n#include \"a.c\"\n#endif";
    check("a.c", twice, Met::Compiling, "4000000 tokens");
    let pastes = doubling(|next, last| format!("#define M{next} TWICE(M{last})"));
    let pastes = format!("#define JOIN(a) a ## a\n#define TWICE(a) JOIN(a)\n{pastes}int M60;");
    check("a.c", &pastes, Met::Compiling, "64 KiB");
    let types = doubling(|next, last| format!("typedef void T{next}(T{last} *, T{last} *);"));
    check("a.c", &format!("typedef int T0; {types}"), Met::Compiling, "10000 parts");
    let unions = doubling(|next, last| format!("union U{next} {{ union U{last} a, b; }};"));
    check("a.c", &format!("union U0 {{ int a; }}; {unions}"), Met::Compiling, "100000 members");
}

#[test]
fn growth_in_assembly() {
    check("a.asm", "%rep 1000000000\n%endrep\nf: ret", Met::Compiling, "2000000 statements");
}

#[test]
fn running() {
    check("a.c", "int main(void) { char a[40000]; main(); }", Met::Later(139), "8 MiB");
    let output =
        "#include <unistd.h>\nchar a[1 << 20]; int main(void) { for (;;) write(1, a, sizeof a); }";
    check("a.c", output, Met::Later(125), "64 MiB");
}

#[test]
fn the_heap_and_files_fill_up() {
    let folder = Folder::new();
    folder.write(
        "a.c",
        r#"#include <stdio.h>
        #include <stdlib.h>
        int main(void) {
            int blocks = 0, files = 0;
            char name[9];
            while (malloc(100 << 20)) blocks++;
            while (sprintf(name, "%d", files), fopen(name, "w")) files++;
            printf("%d blocks, %d files", blocks, files);
        }"#,
    );
    expect(&folder, "run a.c", 0, "10 blocks, 1000 files");
    folder.notebook("book.ipynb", &[&folder.read("a.c")]);
    expect(&folder, "exec book.ipynb -o book.ipynb", 0, "");
    assert!(folder.read("book.ipynb").contains("10 blocks, 1000 files"));
}

#[test]
fn run_gives_only_so_many_findings_and_moments() {
    let folder = Folder::new();
    let program = |line: &str, count| format!("int main(void) {{ int a;\n{}}}", line.repeat(count));
    folder.write("findings.c", program("a = 2147483647, a++;\n", 1010));
    expect(&folder, "run findings.c", 0, "There are 10 more findings.");
    folder.write("shows.c", program("a = 1; // @show moment\n", 60));
    expect(&folder, "run shows.c --svg out.svg", 0, "");
    assert_eq!(folder.read("out.svg").matches(">moment<").count(), 50);
}

#[test]
fn notebooks_that_are_too_large_to_read() {
    let around = |json: String| format!(r#"{{"cells": [], "metadata": {{"a": [{json}0]}}}}"#);
    for (text, words) in [
        (" ".repeat((128 << 20) + 1), "128 MiB"),
        (around("[".repeat(1000)), "recursion limit"),
        (around(r#"{"":0},"#.repeat(3_000_000)), "10000000 JSON values"),
    ] {
        let folder = Folder::new();
        folder.write("book.ipynb", &text);
        folder.write("in/wrong/book.ipynb", &text);
        for (line, status) in NOTEBOOK_COMMANDS.into_iter().zip([125, 1, 125]) {
            expect(&folder, line, status, words);
        }
        expect(&folder, "grade --tests book.ipynb in -o grades.csv", 125, words);
        expect_grades(&folder, words);
    }
}

#[test]
fn a_notebook_stops_when_its_outputs_are_too_large() {
    let folder = Folder::new();
    // A zero takes six bytes of JSON.
    let cell = "#include <unistd.h>\nchar a[1 << 20]; int main(void) { write(1, a, sizeof a); }";
    folder.notebook("book.ipynb", &[cell; 1000]);
    let words = "cell 22: LimitReached: the notebook's outputs take more than the limit of 128 MiB";
    expect(&folder, "figures book.ipynb -o figures", 1, words);
}

#[test]
fn verify_is_quick_over_a_long_line_with_many_backspaces() {
    let folder = Folder::new();
    let cell = r#"printf("%600000d", 1); for (int i = 0; i < 20; i++) printf("%s", edits);"#;
    let edits = format!("char *edits = \"{}\";", r"\rx\b".repeat(7000));
    folder.notebook("book.ipynb", &[&edits, cell]);
    expect(&folder, "exec book.ipynb -o book.ipynb --show off", 0, "");
    expect(&folder, "verify book.ipynb --show off", 0, "verified");
}
