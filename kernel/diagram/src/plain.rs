//! Help with the text form of a view.

pub use inspect::wording::count;
use unicode_width::UnicodeWidthStr;

/// Rows with their columns lined up, two spaces apart. A column that is empty throughout is left
/// out, and a row of one cell is a heading that may run across the columns.
pub fn table(rows: &[impl AsRef<[String]>]) -> String {
    let rows = rows.iter().map(AsRef::as_ref);
    let mut widths = vec![0; rows.clone().map(<[_]>::len).max().unwrap_or(0)];
    for row in rows.clone().filter(|row| row.len() > 1) {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = columns(cell).max(*width);
        }
    }
    let mut text = String::new();
    for row in rows {
        for (cell, &width) in row.iter().zip(&widths) {
            let padding = if width == 0 { 0 } else { (width + 2).saturating_sub(columns(cell)) };
            text.push_str(cell);
            text.extend(std::iter::repeat_n(' ', padding));
        }
        text.truncate(text.trim_end_matches(' ').len());
        text.push('\n');
    }
    text
}

fn columns(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.width() }
}

/// Text that stays text in HTML, in an attribute too.
pub fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('"', "&quot;").replace('<', "&lt;").replace('>', "&gt;")
}
