//! What printf's and scanf's conversions have in common.

use crate::number::Precision;

/// How many arguments `%2$d` and its like can choose among.
pub(super) const MAX_POSITION: usize = 4096;

/// The rest of a format string.
#[derive(Clone, Copy)]
pub(super) struct Format<'a>(pub &'a [u8]);

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Length {
    Char,
    Short,
    #[default]
    Usual,
    Long,
    /// Also `L`: glibc takes either for the other.
    LongLong,
}

impl Length {
    pub fn integer_bytes(self, word: u64) -> u64 {
        match self {
            Length::Char => 1,
            Length::Short => 2,
            Length::Usual => 4,
            Length::Long => word,
            Length::LongLong => 8,
        }
    }

    pub fn precision(self, usual: Precision) -> Precision {
        match self {
            Length::LongLong => Precision::LongDouble,
            Length::Long => Precision::Double,
            _ => usual,
        }
    }

    pub fn is_wide(self) -> bool {
        matches!(self, Length::Long | Length::LongLong)
    }
}

impl<'a> Format<'a> {
    pub fn next(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    pub fn eat(&mut self, wanted: u8) -> bool {
        self.0.first() == Some(&wanted) && self.next().is_some()
    }

    pub fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let taken;
        (taken, self.0) = self.0.split_at(self.0.iter().take_while(|&&byte| wanted(byte)).count());
        taken
    }

    pub fn number(&mut self) -> Option<usize> {
        let digits = self.take_while(|byte| byte.is_ascii_digit());
        let values = digits.iter().map(|digit| usize::from(digit - b'0'));
        values.reduce(|number, digit| number.saturating_mul(10).saturating_add(digit))
    }

    /// The index, from 0, that a leading `2$` gives.
    pub fn position(&mut self) -> Option<usize> {
        let mut ahead = *self;
        let index = ahead.number().filter(|_| ahead.eat(b'$'))?.checked_sub(1)?;
        *self = ahead;
        Some(index)
    }

    pub fn length_and_letter(&mut self) -> Option<(Length, u8)> {
        let (length, bytes) = match self.0 {
            [b'h', b'h', ..] => (Length::Char, 2),
            [b'h', ..] => (Length::Short, 1),
            [b'l', b'l', ..] => (Length::LongLong, 2),
            [b'l' | b'z' | b'Z' | b't', ..] => (Length::Long, 1),
            [b'L' | b'q' | b'j', ..] => (Length::LongLong, 1),
            _ => (Length::Usual, 0),
        };
        self.0 = &self.0[bytes..];
        Some(match self.next()? {
            letter @ (b'C' | b'S') => (Length::Long, letter.to_ascii_lowercase()),
            letter => (length, letter),
        })
    }
}
