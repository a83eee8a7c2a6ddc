//! CS107 fragments in a notebook, as lecture notes list them.

use std::process::Command;

use serde_json::{Value, json};

/// The last cell's plain text must hold `expected`, and no cell may fail.
#[track_caller]
fn check(cells: &[&str], expected: &str) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("cells.ipynb");
    let cell =
        |source| json!({"cell_type": "code", "metadata": {}, "outputs": [], "source": source});
    let cells: Vec<Value> = cells.iter().map(cell).collect();
    let notebook = json!({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells});
    std::fs::write(&path, notebook.to_string()).unwrap();
    let mut stackbook = Command::new(env!("CARGO_BIN_EXE_stackbook"));
    let ran = stackbook.arg("exec").arg(&path).arg("-o").arg(&path).output().unwrap();
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));

    let notebook: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let outputs = notebook["cells"][cells.len() - 1]["outputs"].as_array().unwrap();
    let text: String = outputs.iter().map(|it| it["data"]["text/plain"].to_string()).collect();
    assert!(text.contains(expected), "{text}");
}

#[test]
fn the_stack_and_registers_last_from_cell_to_cell() {
    check(&["%%cs107\nSP = SP - 4;\nM[SP] = 617;", "%%cs107\nR1 = M[SP];\nR2 = R1 * 2;"], "1234");
}

#[test]
fn a_fragment_may_call_c_and_may_end_with_ret() {
    let call = "%%cs107\nSP = SP - 4; M[SP] = 11; CALL <cube>; SP = SP + 4;";
    check(
        &["int cube(int x) { return x * x * x; }", call, "%%cs107\nR1 = RV + 1; SP = SP + 8; RET;"],
        "1332",
    );
}

#[test]
fn a_body_that_calls_itself_needs_no_label() {
    let body = "%%cs107\nRV = M[SP + 4]; BEQ RV, 0, PC+28; R1 = RV - 1; SP = SP - 4; M[SP] = R1;
                CALL <count>; SP = SP + 4; RV = RV + 100; RET;";
    check(&[body, "%%cs107\nSP = SP - 4; M[SP] = 12; CALL <count>;", "%%cs107\nR1 = RV"], "1200");
}

#[test]
fn a_redefined_function_is_called_by_older_code() {
    let call = "%%cs107\nCALL <outer>";
    let outer = "%%cs107\n<outer>: CALL <inner>; RET;\n<inner>: RV = 1; RET;";
    check(&[outer, call, "%%cs107\n<inner>: RV = 4321; RET;", call, "%%cs107\nR1 = RV"], "4321");
}
