//! The grammar of one printf conversion.

use crate::libc::stdio::directive::{Format, Length};
use crate::number::Precision;

#[derive(Clone, Copy, Default)]
pub(super) struct Flags {
    pub left: bool,
    pub plus: bool,
    pub space: bool,
    pub alternate: bool,
    pub zeros: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Amount {
    Given(usize),
    /// `*`, perhaps with the position of its argument.
    Argument(Option<usize>),
}

/// What an argument is, as far as fetching it goes.
#[derive(Clone, Copy)]
pub(super) enum Class {
    Integer { bytes: u64 },
    Pointer,
    Real(Precision),
}

pub(super) struct Conversion {
    pub position: Option<usize>,
    pub flags: Flags,
    pub width: Option<Amount>,
    pub precision: Option<Amount>,
    pub length: Length,
    pub letter: u8,
}

impl Conversion {
    /// conversion = \[position\] flags \[amount\] \["." \[amount\]\] \[length\] letter
    ///
    /// Starts after the `%`. `None` when the format ends first.
    pub fn parse(format: &mut Format) -> Option<Conversion> {
        let position = format.position();
        let given = format.take_while(|byte| b"-+ #0'I".contains(&byte));
        let [left, plus, space, alternate, zeros] = b"-+ #0".map(|flag| given.contains(&flag));
        let flags = Flags { left, plus, space, alternate, zeros };
        let width = amount(format);
        let precision = format.eat(b'.').then(|| amount(format).unwrap_or(Amount::Given(0)));
        let (length, letter) = format.length_and_letter()?;
        Some(Conversion { position, flags, width, precision, length, letter })
    }

    pub fn class(&self, word: u64) -> Option<Class> {
        match self.letter {
            b'd' | b'i' | b'u' | b'o' | b'x' | b'X' | b'b' | b'B' => {
                Some(Class::Integer { bytes: self.length.integer_bytes(word) })
            }
            b'c' => Some(Class::Integer { bytes: if self.length.is_wide() { 4 } else { 1 } }),
            b's' | b'p' | b'n' => Some(Class::Pointer),
            b'f' | b'F' | b'e' | b'E' | b'g' | b'G' | b'a' | b'A' => {
                Some(Class::Real(self.length.precision(Precision::Double)))
            }
            _ => None,
        }
    }
}

/// amount = number | "*" \[position\]
fn amount(format: &mut Format) -> Option<Amount> {
    match format.eat(b'*') {
        true => Some(Amount::Argument(format.position())),
        false => format.number().map(Amount::Given),
    }
}
