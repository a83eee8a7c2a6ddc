//! `%disasm`: a listing as text and as HTML, from which it can be copied.

use inspect::listing::{ListedInstruction, ListedLine, Listing};

use crate::scene::printable;
use crate::{Detail, Style, plain};

const MOST_LINES: usize = 2000;

pub struct Printed {
    pub text: String,
    pub html: String,
}

/// The instruction at `current` gets gdb's `=>`.
pub fn listings(listings: &[Listing], current: Option<u64>, style: &Style) -> Printed {
    let mut rows: Vec<Vec<String>> = Vec::new();
    for listing in listings {
        rows.push(vec![format!("{}:", listing.name)]);
        rows.extend(listing.lines.iter().map(|line| match line {
            ListedLine::Source(location) => {
                vec![format!("{:>4}  {}", location.line, location.text().trim())]
            }
            ListedLine::Label(name) => vec![format!("{name}:")],
            ListedLine::Instruction(instruction) => row(instruction, current, style),
        }));
    }
    if rows.len() > MOST_LINES {
        let rest = rows.len() - MOST_LINES;
        rows.truncate(MOST_LINES);
        rows.push(vec![format!("… and {rest} more lines")]);
    }
    for cell in rows.iter_mut().flatten() {
        *cell = printable(cell).into_owned();
    }
    let text = plain::table(&rows);
    let lines = text.lines().zip(&rows).map(|(line, row)| match plain::escaped(line) {
        line if row.len() == 1 => format!("<b>{line}</b>\n"),
        line if row[0].contains("=>") => format!("<mark>{line}</mark>\n"),
        line => line + "\n",
    });
    let html =
        format!(r#"<pre class="mathjax_ignore tex2jax_ignore">{}</pre>"#, String::from_iter(lines));
    Printed { text, html }
}

fn row(instruction: &ListedInstruction, current: Option<u64>, style: &Style) -> Vec<String> {
    let ListedInstruction { address, offset, bytes, text, meaning } = instruction;
    let mut row = vec![if current == Some(*address) { "    =>" } else { "      " }.to_owned()];
    if style.shows_machine() {
        row.extend([format!("{address:x}"), format!("+{offset}")]);
    }
    if !style.shows_values() {
        row.push("_".repeat(24));
        return row;
    }
    if style.detail == Detail::Bytes {
        row.push(bytes.iter().map(|byte| format!("{byte:02x} ")).collect());
    }
    row.push(text.clone());
    row.extend(meaning.iter().map(|meaning| format!("# {meaning}")));
    row
}
