//! The manual: its examples run, its links lead somewhere, and it names every command and option.

use std::fs;
use std::path::PathBuf;

use crate::{Folder, project};

fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let docs = project("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let paths = docs
        .filter(|path| path.extension().is_some_and(|it| it == "md"))
        .chain([project("README.md")]);
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
}

/// A page's blocks marked `c` or `asm`, and any that start as a cell does, are one notebook.
#[test]
fn examples_run() {
    for (path, text) in pages() {
        let blocks =
            text.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap());
        let cells: Vec<String> = (blocks.filter_map(|(language, code)| match language {
            _ if code.starts_with('%') => Some(code.to_owned()),
            "c" => Some(code.to_owned()),
            "asm" => Some(format!("%%asm\n{code}")),
            _ => None,
        }))
        .collect();
        let folder = Folder::new();
        folder.notebook("page.ipynb", &cells.iter().map(String::as_str).collect::<Vec<_>>());
        let done = folder.run("exec page.ipynb -o page.ipynb");
        assert_eq!(done.status, 0, "{}\n{}", path.display(), done.stderr);
    }
}

#[test]
fn links_lead_to_files() {
    for (path, text) in pages() {
        let targets = text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.contains([':', ' ', '*'])) {
            assert!(path.parent().unwrap().join(target).exists(), "{}: {target}", path.display());
        }
    }
}

#[test]
fn all_that_help_lists_is_in_the_manual() {
    let folder = Folder::new();
    folder.notebook("help.ipynb", &["%help"]);
    folder.succeed("exec help.ipynb -o help.ipynb");
    let help = folder.json("help.ipynb")["cells"][0]["outputs"][0]["data"]["text/plain"].take();
    let rows = help.as_array().unwrap().iter().filter_map(|line| line.as_str()?.strip_prefix("  "));
    let names: Vec<&str> = rows.filter_map(|row| row.split(' ').next()).collect();
    assert!(names.len() > 40);
    let page = fs::read_to_string(project("docs/cells.md")).unwrap();
    for name in names {
        assert!(page.contains(&format!("`{name}")), "{name}");
    }
}
