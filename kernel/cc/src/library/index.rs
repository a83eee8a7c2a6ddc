//! Finds the names in the standard headers without parsing them.
//!
//! The headers keep to a form: one declaration or macro starts each line, and goes on over lines
//! that start with a space or `}`. They test only `__x86_64__` and `NDEBUG`, use no macros in
//! declarations, and put what is not standard C after `#pragma extensions`.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::{Class, Condition, Entry, HEADERS, Header, Headers, Library, position};

pub(super) fn build() -> Library {
    let entries = FxHashMap::with_capacity_and_hasher(1500, Default::default());
    let mut library = Library { headers: Vec::new(), entries };
    let includes: Vec<_> = (0..HEADERS.len()).map(|header| scan(header, &mut library)).collect();
    let header = |index| Header { source: OnceLock::new(), closure: closure(index, &includes) };
    library.headers = (0..HEADERS.len()).map(header).collect();
    library
}

fn closure(header: usize, includes: &[Vec<usize>]) -> Headers {
    includes[header].iter().fold(Headers(1 << header), |all, &it| all | closure(it, includes))
}

/// Adds a header's entries, and returns the headers that it includes.
fn scan(header: usize, library: &mut Library) -> Vec<usize> {
    let (_, text) = HEADERS[header];
    let (mut condition, mut is_extension, mut includes) = (Condition::Always, false, Vec::new());
    let mut lines = text.split_inclusive('\n').peekable();
    let mut end = 0;
    while let Some(line) = lines.next() {
        let start = end;
        end += line.len();
        while let Some(more) = lines.next_if(|next| next.starts_with([' ', '}'])) {
            end += more.len();
        }
        let mut add = |name, class, start| {
            let entry = Entry { class, is_extension, header, condition, range: start..end };
            library.entries.entry(name).or_default().push(entry);
        };
        match line
            .trim_ascii_end()
            .split_at(line.bytes().position(|it| it <= b' ').unwrap_or(line.len()))
        {
            ("" | "//", _) => {}
            ("#define", rest) => {
                add(first_word(&rest[1..]), Class::Macro, start + "#define ".len())
            }
            ("#include", name) => includes.extend(position(name.trim_matches([' ', '<', '>']))),
            ("#ifdef", " NDEBUG") => condition = Condition::NoDebug(true),
            ("#ifdef", _) => condition = Condition::Wide(true),
            ("#else", _) if condition == Condition::Wide(true) => {
                condition = Condition::Wide(false)
            }
            ("#else", _) => condition = Condition::NoDebug(false),
            ("#endif", _) => condition = Condition::Always,
            ("#pragma", _) => is_extension = true,
            ("typedef", _) => add(last_word(&text[start..end]), Class::Typedef, start),
            ("extern", rest) => add(last_word(rest), Class::Variable, start),
            (_, rest) => match line.split_once('(') {
                Some((head, _)) => add(last_word(head), Class::Function, start),
                None => add(first_word(&rest[1..]), Class::Tag, start),
            },
        }
    }
    includes
}

fn ends_word(character: char) -> bool {
    !character.is_ascii_alphanumeric() && character != '_'
}

fn first_word(text: &str) -> &str {
    &text[..text.bytes().position(|byte| ends_word(byte.into())).unwrap_or(text.len())]
}

/// Passes over an array's length.
fn last_word(text: &str) -> &str {
    let is_name = |word: &&str| word.starts_with(|first: char| !first.is_ascii_digit());
    text.rsplit(ends_word).find(is_name).unwrap_or(text)
}
