//! `exec`, `verify` and `figures`.

use serde_json::{Value, json};

use crate::{Folder, project};

const CELLS: [&str; 4] = [
    "int secret(void) { int base = 4200, kept = base + 42; return kept; }",
    r#"printf("one\ntwo %d\n", secret());"#,
    "secret() + 1",
    "int main(void) { int a[1] = {0}; return a[1] * 0 + *(int *)0; }",
];

fn executed() -> (Folder, Value) {
    let folder = Folder::new();
    folder.notebook("a.ipynb", &CELLS);
    assert_eq!(folder.run("exec a.ipynb -o a.ipynb").status, 1);
    let notebook = folder.json("a.ipynb");
    (folder, notebook)
}

#[test]
fn exec_keeps_all_but_the_outputs() {
    let folder = Folder::new();
    let notebook = json!({
        "cells": [
            {"cell_type": "markdown", "id": "a", "metadata": {"x": [0.1, 1e300, null]}, "source": "栈", "attachments": {}},
            {"cell_type": "code", "id": "b", "metadata": {"tags": ["t"]}, "source": ["int f(void);"], "outputs": [], "execution_count": 1},
        ],
        "metadata": {"authors": []},
        "nbformat": 4,
        "nbformat_minor": 5,
    });
    folder.write("a.ipynb", format!("\u{feff}{notebook}"));
    folder.succeed("exec a.ipynb -o b.ipynb");
    let mut written = folder.json("b.ipynb");
    let added = written["metadata"].as_object_mut().unwrap().remove("language_info").unwrap();
    assert_eq!((written, &added["name"]), (notebook, &json!("c")));
}

#[test]
fn a_skipped_cell_keeps_its_outputs_and_does_not_verify() {
    let (folder, mut notebook) = executed();
    notebook["cells"][1]["metadata"]["tags"] = json!(["skip-execution"]);
    folder.write("a.ipynb", notebook.to_string());
    folder.run("exec a.ipynb -o a.ipynb");
    assert_eq!(folder.json("a.ipynb")["cells"][1], notebook["cells"][1]);
    let done = folder.run("verify a.ipynb");
    assert!(done.status == 1 && done.stdout.contains("cannot be verified"), "{}", done.stdout);
}

#[test]
fn a_player_verifies_whatever_its_cell_s_count_was() {
    let (folder, cell) = (Folder::new(), "int main(void) { int n = 1; return n - 1; }\n%play");
    folder.notebook("a.ipynb", &[cell, cell]);
    folder.succeed("exec a.ipynb -o a.ipynb");
    let mut notebook = folder.json("a.ipynb");
    notebook["cells"].as_array_mut().unwrap().remove(0);
    folder.write("a.ipynb", notebook.to_string());
    folder.succeed("verify a.ipynb");
}

/// The saved text is as JupyterLab's output model leaves it.
#[test]
fn a_carriage_return_may_stop_at_the_other_stream() {
    let folder = Folder::new();
    let cell = r#"printf("50%%"); fflush(stdout); fputs("!", stderr); printf("\r100%%");"#;
    folder.notebook("a.ipynb", &[cell]);
    folder.succeed("exec a.ipynb -o a.ipynb");
    let mut notebook = folder.json("a.ipynb");
    notebook["cells"][0]["outputs"][2]["text"] = json!("100%");
    folder.write("a.ipynb", notebook.to_string());
    folder.succeed("verify a.ipynb");
}

#[test]
fn slides_keep_their_cell_s_options() {
    let folder = Folder::new();
    let cell = "%%c --blank values\nint main(void) { int n = 4200; n += 42; }";
    folder.notebook("a.ipynb", &[cell]);
    let files = folder.succeed("figures a.ipynb -o out --steps");
    assert!(files.lines().count() > 1, "{files}");
    assert!(files.lines().all(|file| !folder.read(file).contains("4242")));
}

#[test]
fn verify_names_each_cell_that_differs() {
    let (folder, notebook) = executed();
    folder.succeed("verify a.ipynb");
    for (path, value, words) in [
        ("/cells/1/outputs/0/text/1", json!("two 1\n"), "cell 2"),
        ("/cells/2/outputs/1/data/text~1plain/0", json!("5"), "cell 3"),
        ("/cells/2/outputs/0/data/image~1svg+xml/1", json!("<g/>"), "cell 3"),
        ("/cells/0/source", json!("int secret(void) { return 1; }"), "cell 2"),
        ("/cells/3/outputs", json!([]), "no saved output"),
        ("/cells/3/outputs/0/data/text~1html/0", json!("All is well."), "cell 4"),
        (
            "/cells/0/outputs",
            json!([{"output_type": "stream", "name": "stdin", "text": "Passed"}]),
            "cell 1",
        ),
    ] {
        let mut edited = notebook.clone();
        *edited.pointer_mut(path).unwrap() = value;
        folder.write("b.ipynb", edited.to_string());
        let done = folder.run("verify b.ipynb");
        assert!(done.status == 1 && done.stdout.contains(words), "{path}\n{}", done.stdout);
    }
}

#[test]
fn counts_and_the_splitting_of_streams_do_not_matter() {
    let (folder, mut notebook) = executed();
    let piece = |text| json!({"output_type": "stream", "name": "stdout", "text": text});
    let outputs = notebook["cells"][1]["outputs"].as_array_mut().unwrap();
    outputs.splice(..1, [piece("on"), piece("e\ntwo 4242\n")]);
    notebook["cells"][3]["execution_count"] = json!(17);
    folder.write("a.ipynb", notebook.to_string().replace("Cell [4]", "Cell [17]"));
    folder.succeed("verify a.ipynb");
}

#[test]
fn a_count_that_the_program_prints_does_not_matter() {
    let folder = Folder::new();
    folder.notebook("a.ipynb", &["puts(__FILE__);"]);
    folder.succeed("exec a.ipynb -o a.ipynb");
    assert!(folder.read("a.ipynb").contains(r#""Cell [1]\n""#));
    folder.write("a.ipynb", folder.read("a.ipynb").replace("Cell [1]", "Cell [27]"));
    folder.succeed("verify a.ipynb");
}

#[test]
fn another_version_may_draw_otherwise_but_not_print_otherwise() {
    let (folder, notebook) = executed();
    let old = notebook
        .to_string()
        .replace(env!("CARGO_PKG_VERSION"), "0.0.1")
        .replace("return address", "link");
    folder.write("a.ipynb", &old);
    let report = folder.succeed("verify a.ipynb");
    assert!(report.contains("version 0.0.1") && report.contains("NOT verified"), "{report}");
    folder.write("a.ipynb", old.replace("two 4242", "two 1"));
    assert_eq!(folder.run("verify a.ipynb").status, 1);
}

#[cfg(unix)]
#[test]
fn an_output_that_is_a_link_or_a_pipe_is_written_through() {
    let folder = Folder::new();
    let path = |name| folder.0.path().join(name);
    folder.notebook("a.ipynb", &["6 * 7"]);
    folder.write("real.ipynb", "");
    std::os::unix::fs::symlink("real.ipynb", path("link.ipynb")).unwrap();
    folder.succeed("exec a.ipynb -o link.ipynb");
    assert!(path("link.ipynb").is_symlink() && folder.read("real.ipynb").contains("42"));

    let pipe = path("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let reader = std::thread::spawn(|| std::fs::read_to_string(pipe).unwrap());
    folder.succeed("exec a.ipynb -o pipe");
    assert!(!path("pipe").is_file());
    assert_eq!(reader.join().unwrap(), folder.read("real.ipynb"));
}

#[test]
fn typed_input_replays() {
    let folder = Folder::new();
    folder.notebook("a.ipynb", &[r#"int n; scanf("%d", &n); 2 * n"#]);
    let mut notebook = folder.json("a.ipynb");
    let stamp = json!({"stackbook": {"version": "0.1.0", "role": "input", "lines": ["21"]}});
    notebook["cells"][0]["outputs"] =
        json!([{"output_type": "display_data", "data": {}, "metadata": stamp}]);
    folder.write("a.ipynb", notebook.to_string());
    folder.succeed("exec a.ipynb -o a.ipynb");
    let outputs = folder.json("a.ipynb")["cells"][0]["outputs"].take();
    assert_eq!(outputs.as_array().unwrap().last().unwrap()["data"]["text/plain"], json!(["42"]));
    folder.succeed("verify a.ipynb");
}

#[test]
fn a_worksheet_holds_no_answer() {
    let folder = Folder::new();
    let views = "%stack --blank off\n%memory\n%registers\n%disasm secret\n%print kept\n%calls\n%play\n%heap\n%step";
    let program = r#"int main(void) { printf("%d", secret()); return secret() - 4200; }"#;
    folder.notebook("a.ipynb", &[CELLS[0], CELLS[1], CELLS[2], program, views]);
    folder.succeed("exec a.ipynb -o key.ipynb");
    folder.succeed("exec a.ipynb -o sheet.ipynb --blank");
    assert!(folder.read("key.ipynb").contains("4242"));
    let sheet = folder.read("sheet.ipynb");
    assert!(sheet.contains("kept") && sheet.contains("<svg"));
    for answer in ["4242", "4243", "0x1092", "status 42"] {
        assert!(!sheet.contains(answer), "{answer}");
    }
}

#[test]
fn figures_are_written_in_each_format() {
    let folder = Folder::new();
    folder.notebook("a.ipynb", &CELLS[..2]);
    for (format, start) in [("svg", &b"<svg"[..]), ("pdf", b"%PDF"), ("png", b"\x89PNG")] {
        let listed = folder.succeed(&format!("figures a.ipynb -o out --format {format}"));
        assert!(std::fs::read(folder.0.path().join(listed.trim())).unwrap().starts_with(start));
    }
}

/// After a change to a diagram, `make notebooks` saves the course again.
#[test]
fn the_course_and_each_release_s_notebook_verify() {
    for place in ["notebooks", "notebooks/assignment", "tests/saved"] {
        let paths = project(place).read_dir().unwrap().map(|entry| entry.unwrap().file_name());
        let names =
            paths.filter_map(|name| name.into_string().ok().filter(|it| it.ends_with(".ipynb")));
        let names: Vec<String> = names.map(|name| format!("$PROJECT/{place}/{name}")).collect();
        Folder::new().succeed(&format!("verify {}", names.join(" ")));
    }
}
