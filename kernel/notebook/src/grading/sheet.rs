//! The grades as CSV.

use std::io;
use std::path::Path;

use super::{Assignment, Grade, points_text};
use crate::writing::write_output;

impl Assignment {
    pub fn write_sheet(&self, grades: &[Grade], path: &Path) -> io::Result<()> {
        let mut sheet = csv::Writer::from_writer(Vec::new());
        let names = self.tests.iter().map(|test| as_text(&test.name));
        let ends = ["total", "reasons"].map(str::to_owned);
        sheet.write_record(["submission".to_owned()].into_iter().chain(names).chain(ends))?;
        for grade in grades {
            let mut row = vec![as_text(&grade.submission)];
            row.extend(self.earned(grade).map(points_text));
            row.push(points_text(self.earned(grade).sum()));
            row.push(as_text(&self.reasons(grade)));
            sheet.write_record(row)?;
        }
        write_output(path, &sheet.into_inner().map_err(csv::IntoInnerError::into_error)?)
    }

    fn reasons(&self, grade: &Grade) -> String {
        const LONGEST: usize = 300;
        let short = |reason: &str| reason.chars().take(LONGEST).collect::<String>();
        if let [Some(first), rest @ ..] = &grade.failures[..]
            && !rest.is_empty()
            && rest.iter().all(|other| other.as_ref() == Some(first))
        {
            return short(first);
        }
        let failed = self.tests.iter().zip(&grade.failures);
        let reasons = failed
            .filter_map(|(test, why)| Some(format!("{}: {}", test.name, short(why.as_ref()?))));
        reasons.collect::<Vec<_>>().join(" | ")
    }
}

/// A spreadsheet takes a cell that starts with one of these signs for a formula.
fn as_text(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}
