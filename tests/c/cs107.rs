//! On CS107, each program prints what gcc's i386 build prints, or is refused for what it needs.

use std::process::Command;

use crate::{I386, Target, run, sources, succeed};

const CS107: Target = Target { name: "cs107", ..I386 };
/// These look at alignment, at padding, and at the chain of frame pointers.
const ABOUT_X86_LAYOUT: [&str; 4] =
    ["alignment.c", "constant_expressions.c", "frame_builtins.c", "record_layout.c"];
const LACKS: [&str; 2] = ["the CS107 machine has no", "for the x86 targets"];

#[test]
fn programs_print_what_they_print_on_i386() {
    let scratch = tempfile::tempdir().unwrap();
    let (native, report) = (scratch.path().join("native"), scratch.path().join("report.json"));
    let mut agreed = 0;
    for source in ["features", "course", "correct", "workloads"].into_iter().flat_map(sources) {
        if ABOUT_X86_LAYOUT.iter().any(|name| source.ends_with(name)) {
            continue;
        }
        let ours = run(CS107.stackbook("run", &source).arg("-DN=12").arg("--report").arg(&report));
        let errors = String::from_utf8_lossy(&ours.stderr);
        if ours.status.code() == Some(125) && LACKS.iter().any(|lack| errors.contains(lack)) {
            continue;
        }
        succeed(I386.gcc(&source, &native).args(["-DN=12", "-lm"]));
        let context = format!("{}\n{errors}", source.display());
        let printed = String::from_utf8_lossy(&ours.stdout);
        assert_eq!(printed, succeed(&mut Command::new(&native)), "{context}");
        let report: serde_json::Value =
            serde_json::from_slice(&std::fs::read(&report).unwrap()).unwrap();
        assert_eq!(
            (ours.status.code(), &report["findings"]),
            (Some(0), &serde_json::json!([])),
            "{context}"
        );
        agreed += 1;
    }
    assert!(agreed >= 15, "only {agreed} programs could be compiled");
}
