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
