//! How much a notebook may hold, as it is read and as it is run.

use super::Saved;

pub const MOST_MIB: usize = 128;
/// Parsed, a value takes some 50 bytes however short its text is.
pub const MOST_VALUES: usize = 10_000_000;
/// Even an object with one key takes the room of this many values.
const VALUES_IN_AN_OBJECT: usize = 20;

/// Counts without parsing, which is what would run out of memory.
pub fn has_too_many_values(json: &str) -> bool {
    let (mut values, mut in_string) = (0, false);
    let mut bytes = json.bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'"' => in_string = !in_string,
            b',' | b'[' if !in_string => values += 1,
            b'{' if !in_string => values += VALUES_IN_AN_OBJECT,
            _ => {}
        }
    }
    values > MOST_VALUES
}

/// The bytes that the cells' outputs have taken so far.
#[derive(Default)]
pub struct OutputBudget(usize);

impl OutputBudget {
    pub fn spend(&mut self, outputs: &[Saved]) {
        self.0 += serde_json::to_vec(outputs).map_or(0, |json| json.len());
    }

    pub fn is_overspent(&self) -> bool {
        self.0 > MOST_MIB << 20
    }
}
