//! Inputs that are always tried.

use serde_json::json;
use trials::Trial;

use crate::check;

#[test]
fn any_part_of_a_notebook_may_have_the_wrong_type() {
    let output = json!({"output_type": "display_data", "data": {"text/plain": "1"}, "metadata": {"stackbook": {}}});
    let whole = json!({
        "cells": [{"cell_type": "code", "source": ["1"], "metadata": {"tags": []}, "outputs": [output]}],
        "metadata": {"kernelspec": {"name": "stackbook"}},
    });
    let parts = [
        "/metadata/kernelspec",
        "/cells/0/source",
        "/cells/0/source/0",
        "/cells/0/metadata",
        "/cells/0/metadata/tags",
        "/cells/0/outputs",
        "/cells/0/outputs/0",
        "/cells/0/outputs/0/data/text~1plain",
        "/cells/0/outputs/0/metadata/stackbook",
    ];
    for part in parts {
        for odd in ["null", "-1", "\"\"", "[[]]", "{}"] {
            let mut notebook = whole.clone();
            *notebook.pointer_mut(part).unwrap() = odd.parse().unwrap();
            check(Trial::Notebooks, notebook.to_string().as_bytes());
        }
    }
}
