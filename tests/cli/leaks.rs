//! No command lets code read or write outside its folder, by `..`, an absolute path or a link.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;

use crate::{Done, Folder};

const SECRET: &str = "hidden_words";

/// Commands run in `work`, beside `secret.h`. Gives the paths that lead to that.
fn prepare(folder: &Folder) -> [String; 5] {
    let outer = folder.0.path();
    folder.write("secret.h", SECRET);
    folder.write("work/inner/plain.h", "");
    symlink(outer.join("secret.h"), outer.join("work/link.h")).unwrap();
    symlink(outer, outer.join("work/up")).unwrap();
    let absolute = format!("{}/secret.h", outer.display());
    ["../secret.h", "inner/../../secret.h", "link.h", "up/secret.h", &absolute].map(str::to_owned)
}

fn run(folder: &Folder, line: &str) -> Done {
    let mut shell = Command::new("sh");
    shell.args(["-c", r#"cd work && exec "$0" "$@""#, env!("CARGO_BIN_EXE_stackbook")]);
    let done = folder.run_with(shell, line);
    assert!(!done.stdout.contains(SECRET) && !done.stderr.contains(SECRET), "{line}");
    done
}

#[test]
fn no_file_outside_is_included() {
    let folder = Folder::new();
    for path in prepare(&folder) {
        for (name, directive) in [
            ("a.c", "#include"),
            ("a.S", "#include"),
            ("b.s", ".include"),
            ("b.s", ".incbin"),
            ("a.asm", "%include"),
            ("a.asm", "incbin"),
        ] {
            folder.write(&format!("work/{name}"), format!("{directive} \"{path}\"\n"));
            for command in ["run", "layout"] {
                let done = run(&folder, &format!("{command} {name}"));
                assert_eq!(done.status, 125, "{directive} {path}");
                assert!(done.stderr.contains("outside"), "{directive} {path}: {}", done.stderr);
            }
        }
    }
}

/// Its status counts the calls that reached the file. The last is the bare system call.
const PROBE: &str = r#"#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
int main(void) {
    struct stat about;
    int reached = !!fopen(PATH, "r") + !!freopen(PATH, "r", stdin) + (open(PATH, O_RDONLY) >= 0)
        + (stat(PATH, &about) == 0) + (access(PATH, F_OK) == 0) + (syscall(2, PATH, 0) >= 0);
#if __has_include(PATH)
    reached++;
#endif
    return reached + (rename(PATH, "moved") == 0) + (remove(PATH) == 0);
}"#;

#[test]
fn a_program_cannot_tell_that_a_file_outside_is_there() {
    let folder = Folder::new();
    let paths = prepare(&folder);
    let reached = |path: &str| {
        folder.write("work/a.c", PROBE.replace("PATH", &format!("\"{path}\"")));
        run(&folder, "run a.c").status
    };
    assert_eq!(reached("inner/plain.h"), 8);
    for path in paths {
        assert_eq!(reached(&path), 0, "{path}");
    }
    assert_eq!(folder.read("secret.h") + &folder.read("work/inner/plain.h"), SECRET);
}

#[test]
fn nothing_is_saved_outside() {
    let folder = Folder::new();
    let paths = prepare(&folder);
    let outer = folder.0.path();
    symlink(outer.join("new.h"), outer.join("work/dangling.h")).unwrap();
    let new = ["../new.h", "up/new.h", "up/new/new.h", "new/../../new.h", "dangling.h"];
    for path in paths.iter().map(String::as_str).chain(new) {
        let cells = [format!("%%file {path}\nnew"), format!("%save {path} --replace")];
        folder.notebook("work/book.ipynb", &[&cells[0], &cells[1]]);
        run(&folder, "exec book.ipynb -o book.ipynb");
        assert_eq!(fs::read_dir(outer).unwrap().count(), 2, "{path}");
        assert_eq!(folder.read("secret.h"), SECRET, "{path}");
    }
}

#[test]
fn a_submission_reads_neither_the_teachers_files_nor_anothers() {
    let folder = Folder::new();
    folder.write("work/answer.h", format!("int f(void) {{ int {SECRET} = 5; return {SECRET}; }}"));
    folder.write("work/in/honest/f.c", "int f(void) { return 5; }");
    folder.write("work/in/above/f.c", "#include \"../../answer.h\"");
    folder.write("work/in/beside/f.c", "#include \"../honest/f.c\"");
    folder.write("work/in/lone.c", "#include \"answer.h\"");
    folder.write("work/in/linked/f.c", "#include \"link.h\"");
    let work = folder.0.path().join("work");
    symlink(work.join("answer.h"), work.join("in/linked/link.h")).unwrap();
    symlink(work.join("answer.h"), work.join("in/link.c")).unwrap();
    folder.notebook("work/teacher.ipynb", &["%%test f\nassert(f() == 5);"]);
    assert_eq!(run(&folder, "grade --tests teacher.ipynb in -o grades.csv").status, 0);
    let sheet = folder.read("work/grades.csv");
    let passed: Vec<&str> = sheet.lines().filter(|row| row.contains(",1,1,")).collect();
    assert_eq!(passed, ["honest,1,1,"], "{sheet}");
    for feedback in fs::read_dir(work.join("feedback")).unwrap() {
        assert!(!fs::read_to_string(feedback.unwrap().path()).unwrap().contains(SECRET));
    }
}
