//! `grade`.

use crate::Folder;

/// Each row's name, total and reasons.
fn rows(folder: &Folder) -> Vec<[String; 3]> {
    let sheet = folder.read("grades.csv");
    let mut reader = csv::Reader::from_reader(sheet.as_bytes());
    let headers = reader.headers().unwrap().clone();
    let columns = ["submission", "total", "reasons"]
        .map(|name| headers.iter().position(|it| it == name).unwrap());
    reader
        .records()
        .map(|row| row.unwrap())
        .map(|row| columns.map(|column| row[column].to_owned()))
        .collect()
}

fn check(folder: &Folder, expected: &[[&str; 3]]) {
    let rows = rows(folder);
    assert_eq!(rows.len(), expected.len(), "{rows:?}");
    for (row, [name, total, reason]) in rows.iter().zip(expected) {
        assert!(row[0] == *name && row[1] == *total && row[2].contains(reason), "{row:?}");
    }
}

#[test]
fn the_sample_assignment() {
    let folder = Folder::new();
    let assignment = "$PROJECT/notebooks/assignment";
    folder.succeed(&format!(
        "grade --tests {assignment}/teacher.ipynb {assignment}/submissions -o grades.csv"
    ));
    check(
        &folder,
        &[
            ["borrows-rbx.ipynb", "7", "callee-saved"],
            ["correct.ipynb", "10", ""],
            ["one-too-far.ipynb", "7", "out-of-bounds"],
            ["slow-power.c", "2", "Expected 1, but got 0"],
        ],
    );
    assert!(folder.read("feedback/one-too-far.ipynb.feedback.ipynb").contains("7 of 10"));
}

#[test]
fn a_submission_harms_only_itself() {
    let folder = Folder::new();
    let right = "int f(void) { return 5; }";
    folder.notebook(
        "teacher.ipynb",
        &[right, "%set limit 50000", "%%test f --points 2\nassert(f() == 5);"],
    );
    folder.write("key.h", right);
    folder.write("in/=cmd.c", right);
    folder.write("in/a-corrupt.ipynb", "{\"cells\": [");
    folder.notebook(
        "in/b-endless.ipynb",
        &["%set limit 2000000000\nint f(void) { for (;;) {} }\nf()"],
    );
    folder.notebook(
        "in/c-own-test.ipynb",
        &["int f(void) { return 4; }", "%%test f --points 2\nassert(1);"],
    );
    folder.notebook(
        "in/d-options.ipynb",
        &["%set expect bad-address\nint f(void) { return *(int *)0; }"],
    );
    folder.write("in/e-peeks.c", "#include \"../key.h\"");
    folder.write("in/f-copies.c", "#include \"=cmd.c\"");
    folder.notebook("in/g-writes.ipynb", &["%%file made.txt\nx", "%save made.txt", right]);
    folder.write("in/h-folder/f.c", "#include \"five.h\"\nint f(void) { return FIVE; }");
    folder.write("in/h-folder/five.h", "#define FIVE 5");
    folder.write("in/i-huge.c", vec![b' '; 17 << 20]);
    folder.write("in/j-essay.docx", "words");
    folder.succeed("grade --tests teacher.ipynb in -o grades.csv");
    check(
        &folder,
        &[
            ["'=cmd.c", "2", ""],
            ["a-corrupt.ipynb", "0", "not a notebook"],
            ["b-endless.ipynb", "0", "did not finish"],
            ["c-own-test.ipynb", "0", "got 4"],
            ["d-options.ipynb", "0", "bad-address"],
            ["e-peeks.c", "0", "does not compile"],
            ["f-copies.c", "0", "does not compile"],
            ["g-writes.ipynb", "2", ""],
            ["h-folder", "2", ""],
            ["i-huge.c", "0", "16 MiB"],
            ["j-essay.docx", "0", "not a notebook"],
        ],
    );
    assert!(
        !folder.0.path().join("made.txt").exists() && !folder.0.path().join("in/made.txt").exists()
    );
}

#[test]
fn given_files_are_the_teacher_s() {
    let folder = Folder::new();
    let test = "%%test sum --given size.h,data.txt\n#include \"size.h\"\nassert(first() == SIZE);";
    folder.notebook("teacher.ipynb", &["%%file size.h\n#define SIZE 7", test]);
    folder.write("data.txt", "7");
    folder.write("secret.txt", "7");
    let reads = |name: &str| {
        format!(
            "#include <stdio.h>\n#include \"size.h\"
            int first(void) {{ FILE *f = fopen(\"{name}\", \"r\"); return f ? getc(f) - '0' : -1; }}"
        )
    };
    folder.write("in/a.c", reads("data.txt"));
    folder.write("in/b.c", reads("secret.txt"));
    folder.notebook(
        "in/c.ipynb",
        &["int first(void) { return 0; }", "%%file size.h\n#define SIZE 0"],
    );
    folder.succeed("grade --tests teacher.ipynb in -o grades.csv");
    check(&folder, &[["a.c", "1", ""], ["b.c", "0", "got -1"], ["c.ipynb", "0", "Expected 7"]]);
}

#[test]
fn each_test_runs_the_program_above_it() {
    let folder = Folder::new();
    let cells = [
        "int main(void) { return 1; }",
        "%%test one\nassert_status(\"\", 1);",
        "int main(void) { return 2; }",
        "%%test two\nassert_status(\"\", 2);",
        "int main(void) { return 3; }",
    ];
    folder.notebook("teacher.ipynb", &cells);
    folder.notebook("in/a.ipynb", &cells);
    folder.write("in/b.c", cells[2]);
    folder.succeed("grade --tests teacher.ipynb in -o grades.csv");
    check(&folder, &[["a.ipynb", "2", ""], ["b.c", "1", "one: "]]);
}

#[test]
fn an_unpacked_archive_s_files_keep_their_statics() {
    let folder = Folder::new();
    folder.notebook("teacher.ipynb", &["%%test both\nassert(f() == 1);\nassert(g() == 2);"]);
    folder.write("in/a/work/f.c", "static int n = 1; int f(void) { return n; }");
    folder.write("in/a/work/g.c", "static int n = 2; int g(void) { return n; }");
    for litter in ["in/a/__MACOSX/._f.c", "in/__MACOSX/._a", "in/desktop.ini", "in/Thumbs.db"] {
        folder.write(litter, "");
    }
    folder.succeed("grade --tests teacher.ipynb in -o grades.csv");
    check(&folder, &[["a", "1", ""]]);
}

#[cfg(target_os = "linux")]
#[test]
fn running_out_of_memory_costs_one_row() {
    let folder = Folder::new();
    let right = "int f(void) { return 5; }";
    folder.notebook("teacher.ipynb", &["%%test f\nassert(f() == 5);"]);
    folder.notebook("in/greedy.ipynb", &["int f(void) { for (;;) *(char *)malloc(2000) = 1; }"]);
    folder.write("in/modest.c", right);
    // The stack takes 256 MiB of this, and the allocator reserves 128 MiB at a time.
    let line = r#"ulimit -d 550000 && exec "$0" grade --tests teacher.ipynb in -o grades.csv"#;
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", line, env!("CARGO_BIN_EXE_stackbook")]).env("RAYON_NUM_THREADS", "2");
    assert!(shell.current_dir(folder.0.path()).output().unwrap().status.success());
    check(&folder, &[["greedy.ipynb", "0", "out of memory"], ["modest.c", "1", ""]]);
}
