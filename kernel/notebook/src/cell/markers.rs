//! The comments that ask for diagrams: `@show` and `@note`.

use std::sync::Arc;

use program::{Location, Source};

/// How many are drawn of one run.
pub const MOST_SHOWS: usize = 50;

#[derive(Clone, Debug, PartialEq)]
pub struct Show {
    pub location: Location,
    /// Which time through the line, counted from 1.
    pub pass: u64,
    pub caption: String,
    pub notes: Vec<Note>,
}

/// `@note ret: this is what gets overwritten`
#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    /// A variable, a register, or a word such as `ret`.
    pub subject: String,
    pub text: String,
}

#[derive(Clone, Debug, Default)]
pub struct Markers {
    pub shows: Vec<Show>,
    /// The notes of a source with no `@show`, which go on its automatic diagram.
    pub notes: Vec<Note>,
}

impl Markers {
    /// A note belongs to the nearest `@show` at or above its line, or else to the first.
    pub fn of(source: &Arc<Source>) -> Markers {
        let mut markers = Markers::default();
        if !source.text.contains('@') {
            return markers;
        }
        for (line, text) in (1..).zip(source.text.lines()) {
            for marker in comment_markers(text) {
                if let Some((pass, caption)) = show(marker) {
                    let location = Location { source: source.clone(), line };
                    let notes = std::mem::take(&mut markers.notes);
                    markers.shows.push(Show { location, pass, caption: caption.to_owned(), notes });
                } else if let Some(note) = note(marker) {
                    markers
                        .shows
                        .last_mut()
                        .map_or(&mut markers.notes, |s| &mut s.notes)
                        .push(note);
                }
            }
        }
        markers
    }
}

/// What follows each `@` in a comment that starts with one.
fn comment_markers(line: &str) -> impl Iterator<Item = &str> {
    let mut in_string = false;
    let mut start = line.len();
    let mut characters = line.char_indices();
    while let Some((at, character)) = characters.next() {
        let before = || line[..at].trim_end();
        match character {
            '\\' => drop(characters.next()),
            '"' if in_string || !(before().ends_with('\'') && line[at + 1..].starts_with('\'')) => {
                in_string = !in_string;
            }
            '@' if !in_string && ["//", "/*", "#", ";"].iter().any(|c| before().ends_with(c)) => {
                start = at;
                break;
            }
            _ => {}
        }
    }
    let comment = line[start..].split("*/").next().unwrap_or_default();
    let mut starts: Vec<usize> = ["@show", "@note"]
        .iter()
        .flat_map(|name| comment.match_indices(name).map(|(at, _)| at))
        .collect();
    starts.sort_unstable();
    let ends = starts.clone().into_iter().skip(1).chain([comment.len()]);
    starts.into_iter().zip(ends).map(|(start, end)| comment[start + 1..end].trim())
}

fn show(marker: &str) -> Option<(u64, &str)> {
    let (name, caption) = marker.split_once(char::is_whitespace).unwrap_or((marker, ""));
    let pass = match name.strip_prefix("show")?.trim_end_matches(':') {
        "" => 1,
        pass => pass.strip_prefix('#')?.parse().ok()?,
    };
    Some((pass, caption.trim()))
}

fn note(marker: &str) -> Option<Note> {
    let rest = marker.strip_prefix("note")?.strip_prefix(char::is_whitespace)?.trim();
    // A subject such as `main:x` has a colon of its own.
    let (word, after) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
    let whole_word = word.strip_suffix(':').map(|subject| (subject, after));
    let (subject, text) = whole_word
        .or_else(|| word.contains('：').then(|| rest.split_once('：')).flatten())
        .or_else(|| rest.split_once([':', '：']))
        .or_else(|| rest.split_once(' '))?;
    Some(Note { subject: subject.trim().to_owned(), text: text.trim().to_owned() })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(text: &str, expected: &[&str]) {
        let found: Vec<String> = (Markers::of(&Source::new("cell", text)).shows.iter())
            .map(|Show { location, pass, caption, notes }| {
                let notes = notes.iter().map(|note| format!(" [{}|{}]", note.subject, note.text));
                format!("{}#{pass} {caption}{}", location.line, notes.collect::<String>())
            })
            .collect();
        assert_eq!(found, expected, "{text}");
    }

    #[test]
    fn finds_markers_in_comments_only() {
        check("x = 1; // @show one", &["1#1 one"]);
        check("nop\npush %rax # @show#3 third\nret ;@show", &["2#3 third", "3#1 "]);
        check("c = '\"'; /* @show 引号 */ f();", &["1#1 引号"]);
        check("puts(\"// @show\"); // @shown", &[]);
        check("call f@PLT # a@show.example", &[]);
    }

    #[test]
    fn a_subject_may_name_its_frame() {
        check(
            "// @show @note main:x: see: this @note f:y：那个",
            &["1#1  [main:x|see: this] [f:y|那个]"],
        );
        check("// @show @note x:tight @note y : loose", &["1#1  [x|tight] [y|loose]"]);
    }

    #[test]
    fn notes_join_the_show_above() {
        check(
            "// @note a: x\nf(); // @show one @note ret: y\n// @note rsp：z\ng(); // @show two",
            &["2#1 one [a|x] [ret|y] [rsp|z]", "4#1 two"],
        );
    }
}
