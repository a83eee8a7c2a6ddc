//! The notebook that a student gets back: the marks, their code, and each test with its result.

use serde_json::{Value, json};

use super::{Assignment, Grade, points_text};
use crate::document::{Document, LanguageInfo, Saved, as_lines};
use crate::session::CellLanguage;

impl Assignment {
    pub(super) fn feedback(&self, grade: &Grade, cells: Vec<(String, Vec<Saved>)>) -> Document {
        let summary = json!({"cell_type": "markdown", "metadata": {}, "source": as_lines(&self.summary(grade))});
        let code = (1..).zip(cells).map(|(count, (text, outputs)): (u32, _)| {
            json!({
                "cell_type": "code",
                "execution_count": count,
                "metadata": {},
                "outputs": outputs,
                "source": as_lines(&text),
            })
        });
        let notebook = json!({
            "cells": Value::from_iter(std::iter::once(summary).chain(code)),
            "metadata": {
                "kernelspec": {"display_name": "C (Stackbook)", "language": "c", "name": "stackbook"},
                "language_info": LanguageInfo::of(CellLanguage::C),
            },
            "nbformat": 4,
            "nbformat_minor": 4,
        });
        serde_json::from_value(notebook).expect("this is the shape of a notebook")
    }

    fn summary(&self, grade: &Grade) -> String {
        let most = self.tests.iter().map(|test| test.points).sum();
        let mut text = format!(
            "# {}: {} of {}\n\n| Test | Points | Why |\n|---|---|---|\n",
            as_text(&grade.submission),
            points_text(self.earned(grade).sum()),
            points_text(most)
        );
        for ((test, earned), why) in self.tests.iter().zip(self.earned(grade)).zip(&grade.failures)
        {
            let (earned, most) = (points_text(earned), points_text(test.points));
            let why = as_text(why.as_deref().unwrap_or_default());
            text += &format!("| {} | {earned} of {most} | {why} |\n", as_text(&test.name));
        }
        text
    }
}

/// Text that Markdown, HTML and MathJax all leave alone.
fn as_text(text: &str) -> String {
    let escape = |letter: char| match letter {
        '$' => "<span>&#36;</span>".to_owned(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '&' | '|' | '~' => {
            format!("&#{};", letter as u32)
        }
        _ if letter.is_control() => " ".to_owned(),
        _ => letter.to_string(),
    };
    text.chars().map(escape).collect()
}
