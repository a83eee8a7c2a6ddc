//! Paths as only Windows writes them.

use std::fs;

use crate::Folder;

/// Gives the folder's own path, with its drive.
fn prepare(folder: &Folder) -> String {
    folder.write("secret.h", "hidden_words");
    folder.write("work/inner/seven.h", "7");
    folder.0.path().display().to_string()
}

/// What the notebook in `work` says when it includes this path, and when it saves a file there.
fn outputs(folder: &Folder, path: &str) -> [String; 2] {
    let cells = [
        format!("int n =\n#include \"{path}\"\n;\nprintf(\"read %d\", n);"),
        format!("%%file '{path}'\n7"),
        format!("%save '{path}' --replace"),
    ];
    folder.notebook("work/book.ipynb", &cells.each_ref().map(String::as_str));
    folder.run(r"exec work\book.ipynb -o out.ipynb --show off");
    [0, 2].map(|cell| folder.json("out.ipynb")["cells"][cell]["outputs"].to_string())
}

#[test]
fn each_spelling_of_a_path_inside_works() {
    let folder = Folder::new();
    let outer = prepare(&folder);
    let whole = format!(r"{outer}\work\inner\seven.h");
    for path in [r"inner\seven.h", "INNER/Seven.H", &whole, &whole.to_lowercase()] {
        let [included, saved] = outputs(&folder, path);
        assert!(included.contains("read 7") && !saved.contains("Error"), "{included}{saved}");
    }
}

#[test]
fn no_path_leads_outside_or_to_a_device_or_a_stream() {
    let folder = Folder::new();
    let outer = prepare(&folder);
    for path in [
        r"..\secret.h",
        r"inner\..\..\secret.h",
        r"missing\..\..\secret.h",
        &format!(r"{outer}\secret.h"),
        &format!(r"{}\secret.h", &outer[2..]),
        &format!("{}secret.h", &outer[..2]),
        &format!(r"\\?\{outer}\secret.h"),
        &format!(r"\\?\{outer}\work\..\secret.h"),
        &format!(r"\\.\{outer}\secret.h"),
        &format!(r"\??\{outer}\secret.h"),
        "NUL",
        r"\\.\NUL",
        "inner/seven.h:stream",
    ] {
        let [included, saved] = outputs(&folder, path);
        assert!(included.contains("outside") && saved.contains("outside"), "{included}{saved}");
    }
    assert_eq!(folder.read("secret.h"), "hidden_words");
    assert_eq!(fs::read_dir(folder.0.path().join("work")).unwrap().count(), 2);
}

#[test]
fn sources_are_named_by_a_pattern_or_a_verbatim_path() {
    let folder = Folder::new();
    let outer = prepare(&folder);
    folder.write("work/a.c", "int main(void) { return\n#include \"inner/seven.h\"\n; }");
    for name in [r"work\*.c", &format!(r"\\?\{outer}\work\a.c")] {
        let done = folder.run(&format!("run {name}"));
        assert_eq!(done.status, 7, "{name}: {}", done.stderr);
    }
}
