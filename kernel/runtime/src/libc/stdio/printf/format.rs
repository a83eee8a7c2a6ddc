//! Carrying out a printf format.

use super::conversion::{Amount, Class, Conversion, Flags};
use crate::call::{Arguments, Call, Outcome, Pointer};
use crate::libc::stdio::directive::{Format, MAX_POSITION};
use crate::libc::wide;
use crate::number::{Notation, Real, print_real};
use crate::system::Errno;

/// The most that one call may produce.
const MAX_LENGTH: usize = 64 << 20;

const INT: Class = Class::Integer { bytes: 4 };

#[derive(Clone, Copy)]
enum Value {
    Integer { bits: u64, bytes: u64 },
    Pointer(Pointer),
    Real(Real),
    None,
}

/// A conversion's layout, once its `*` amounts are known.
#[derive(Clone, Copy)]
struct Field {
    flags: Flags,
    width: usize,
    precision: Option<usize>,
}

impl Field {
    fn sign(self, negative: bool) -> &'static [u8] {
        match self.flags {
            _ if negative => b"-",
            Flags { plus: true, .. } => b"+",
            Flags { space: true, .. } => b" ",
            _ => b"",
        }
    }

    fn zeros_only_if(self, allowed: bool) -> Field {
        Field { flags: Flags { zeros: self.flags.zeros && allowed, ..self.flags }, ..self }
    }
}

pub(super) struct Printer<'a, 'b> {
    call: &'a mut Call<'b>,
    format: &'a [u8],
    arguments: Arguments,
    /// All the arguments, fetched when the first `%2$d` is met.
    by_position: Vec<Value>,
    /// For wprintf, whose text is UTF-8 here and whose widths count characters.
    wide: bool,
    text: Vec<u8>,
}

impl<'a, 'b> Printer<'a, 'b> {
    pub fn run(
        call: &'a mut Call<'b>,
        format: &'a [u8],
        arguments: Arguments,
        wide: bool,
    ) -> (Vec<u8>, Outcome) {
        let text = Vec::with_capacity(format.len() + 64);
        let mut printer = Printer { call, format, arguments, by_position: Vec::new(), wide, text };
        let outcome = printer.print_all().and_then(|()| match printer.by_position.is_empty() {
            true => printer.arguments.use_up(printer.call),
            // glibc takes these from a copy of the list.
            false => Ok(()),
        });
        printer.call.spend(printer.text.len() as u64 * 32);
        (printer.text, outcome)
    }

    fn print_all(&mut self) -> Outcome {
        let mut format = Format(self.format);
        loop {
            self.text.extend_from_slice(format.take_while(|byte| byte != b'%'));
            if !format.eat(b'%') {
                return Ok(());
            }
            let conversion = Conversion::parse(&mut format).ok_or(Errno::INVALID)?;
            self.convert(&conversion)?;
        }
    }

    fn fetch_next(&mut self, class: Class) -> Outcome<Value> {
        Ok(match class {
            Class::Integer { bytes } => {
                Value::Integer { bits: self.arguments.integer(self.call, bytes)?, bytes }
            }
            Class::Pointer => Value::Pointer(self.arguments.pointer(self.call)?),
            Class::Real(precision) => Value::Real(self.arguments.real(self.call, precision)?),
        })
    }

    fn fetch(&mut self, position: Option<usize>, class: Class) -> Outcome<Value> {
        let Some(position) = position else { return self.fetch_next(class) };
        if self.by_position.is_empty() {
            for class in positional_classes(Format(self.format), self.call.word()) {
                let value = self.fetch_next(class)?;
                self.by_position.push(value);
            }
        }
        Ok(*self.by_position.get(position).ok_or(Errno::INVALID)?)
    }

    fn amount(&mut self, amount: Option<Amount>) -> Outcome<Option<i64>> {
        Ok(match amount {
            None => None,
            Some(Amount::Given(amount)) => Some(amount.min(i32::MAX as usize) as i64),
            Some(Amount::Argument(position)) => match self.fetch(position, INT)? {
                Value::Integer { bits, .. } => Some(i64::from(bits as i32)),
                _ => None,
            },
        })
    }

    fn convert(&mut self, conversion: &Conversion) -> Outcome {
        let &Conversion { flags, length, letter, .. } = conversion;
        let width = self.amount(conversion.width)?.unwrap_or(0);
        let precision = self.amount(conversion.precision)?.and_then(|p| usize::try_from(p).ok());
        let flags = Flags { left: flags.left || width < 0, ..flags };
        let field = Field { flags, width: width.unsigned_abs() as usize, precision };
        let digits = if letter == b's' { 0 } else { precision.unwrap_or(0) };
        if self.text.len() + field.width.max(digits) > MAX_LENGTH {
            return Err(Errno::OVERFLOW.into());
        }
        let word = self.call.word();
        let value = match conversion.class(word) {
            Some(class) => self.fetch(conversion.position, class)?,
            None => Value::None,
        };
        match (letter, value) {
            (b'c', Value::Integer { bits, bytes: 1 }) => self.pad_text(field, &[bits as u8]),
            (b'c', Value::Integer { bits, .. }) => {
                self.pad_text(field, &self.encode(bits as u32)?);
            }
            (b'd' | b'i', Value::Integer { bits, bytes }) => {
                let value = crate::call::sign_extend(bits, bytes);
                self.integer(field, letter, field.sign(value < 0), value.unsigned_abs());
            }
            (_, Value::Integer { bits, .. }) => self.integer(field, letter, b"", bits),
            (b's', Value::Pointer(text)) => self.string(field, text, length.is_wide())?,
            (b'n', Value::Pointer(count)) => {
                self.call.store(count, length.integer_bytes(word), self.text.len() as u64)?;
            }
            (_, Value::Pointer(pointer)) if pointer.is_null() => self.pad_text(field, b"(nil)"),
            (_, Value::Pointer(pointer)) => {
                let field = Field { flags: Flags { alternate: true, ..flags }, ..field };
                self.integer(field, b'x', field.sign(false), pointer.value);
            }
            (_, Value::Real(value)) => self.real(field, letter, value),
            (b'%', Value::None) => self.text.push(b'%'),
            (b'm', Value::None) => self.pad_text(field, self.call.errno().message().as_bytes()),
            (_, Value::None) => self.unknown(field, letter),
        }
        Ok(())
    }

    fn encode(&self, character: u32) -> Result<Vec<u8>, Errno> {
        match self.wide {
            true => Ok(wide::to_utf8(&[character]).into_bytes()),
            false => wide::encode_one(self.call, character),
        }
    }

    fn string(&mut self, field: Field, text: Pointer, is_wide: bool) -> Outcome {
        let limit = field.precision.map_or(u64::MAX, |precision| precision as u64);
        let mut bytes = Vec::new();
        if text.is_null() {
            bytes.extend(if limit >= 6 { "(null)" } else { "" }.bytes());
        } else if is_wide {
            for character in self.call.wide_string(text, limit)? {
                let encoded = self.encode(character)?;
                if !self.wide && (bytes.len() + encoded.len()) as u64 > limit {
                    break;
                }
                bytes.extend(encoded);
            }
        } else {
            bytes = self.call.string_within(text, limit)?;
        }
        self.pad_text(field, &bytes);
        Ok(())
    }

    fn integer(&mut self, field: Field, letter: u8, sign: &[u8], magnitude: u64) {
        let mut buffer = [0; 64];
        let digits = match letter.to_ascii_lowercase() {
            b'x' => digits::<16>(magnitude, &mut buffer),
            b'o' => digits::<8>(magnitude, &mut buffer),
            b'b' => digits::<2>(magnitude, &mut buffer),
            _ => digits::<10>(magnitude, &mut buffer),
        };
        if letter == b'X' {
            digits.make_ascii_uppercase();
        }
        let mut zeros = field.precision.unwrap_or(1).saturating_sub(digits.len());
        let prefix: &[u8] = match letter {
            b'x' | b'X' | b'b' | b'B' if field.flags.alternate && magnitude != 0 => &[b'0', letter],
            _ => b"",
        };
        if letter == b'o' && field.flags.alternate {
            zeros = zeros.max(1);
        }
        self.pad(field.zeros_only_if(field.precision.is_none()), [sign, prefix], zeros, digits);
    }

    fn real(&mut self, field: Field, letter: u8, value: Real) {
        let notation = match letter.to_ascii_lowercase() {
            b'f' => Notation::Fixed,
            b'e' => Notation::Scientific,
            b'g' => Notation::General,
            _ => Notation::Hexadecimal,
        };
        let mut body = Vec::with_capacity(32);
        let finite = print_real(value, notation, field.precision, field.flags.alternate, &mut body);
        let prefix: &[u8] = match letter {
            b'a' if finite => b"0x",
            b'A' if finite => b"0X",
            _ => b"",
        };
        if letter.is_ascii_uppercase() {
            body.make_ascii_uppercase();
        }
        self.pad(field.zeros_only_if(finite), [field.sign(value.is_negative()), prefix], 0, &body);
    }

    /// glibc prints a conversion that it does not know, as it understood it.
    fn unknown(&mut self, Field { flags, width, precision }: Field, letter: u8) {
        let shown = [
            (flags.alternate, b'#'),
            (flags.plus, b'+'),
            (flags.space && !flags.plus, b' '),
            (flags.left, b'-'),
            (flags.zeros && !flags.left, b'0'),
        ];
        self.text.push(b'%');
        self.text.extend(shown.iter().filter(|(given, _)| *given).map(|(_, flag)| flag));
        if width > 0 {
            self.text.extend(width.to_string().bytes());
        }
        if let Some(precision) = precision {
            self.text.extend(format!(".{precision}").bytes());
        }
        self.text.push(letter);
    }

    fn pad_text(&mut self, field: Field, text: &[u8]) {
        let is_continuation = |byte: &&u8| **byte & 0xc0 == 0x80;
        let uncounted = if self.wide { text.iter().filter(is_continuation).count() } else { 0 };
        let field = Field { width: field.width + uncounted, ..field };
        self.pad(field.zeros_only_if(false), [b"", b""], 0, text);
    }

    fn pad(&mut self, field: Field, [sign, prefix]: [&[u8]; 2], zeros: usize, body: &[u8]) {
        let spare = field.width.saturating_sub(sign.len() + prefix.len() + zeros + body.len());
        let (before, zeros, after) = match field.flags {
            Flags { left: true, .. } => (0, zeros, spare),
            Flags { zeros: true, .. } => (0, zeros + spare, 0),
            _ => (spare, zeros, 0),
        };
        let text = &mut self.text;
        text.resize(text.len() + before, b' ');
        text.extend(sign.iter().chain(prefix));
        text.resize(text.len() + zeros, b'0');
        text.extend_from_slice(body);
        text.resize(text.len() + after, b' ');
    }
}

/// Zero has no digits: the precision supplies them.
fn digits<const BASE: u64>(mut value: u64, buffer: &mut [u8; 64]) -> &mut [u8] {
    let mut start = buffer.len();
    while value > 0 {
        start -= 1;
        buffer[start] = b"0123456789abcdef"[(value % BASE) as usize];
        value /= BASE;
    }
    &mut buffer[start..]
}

/// A position that the format skips is taken to be an int.
fn positional_classes(mut format: Format, word: u64) -> Vec<Class> {
    let mut classes = Vec::new();
    let mut note = |position: usize, class| {
        if position < MAX_POSITION {
            classes.resize(classes.len().max(position + 1), INT);
            classes[position] = class;
        }
    };
    loop {
        format.take_while(|byte| byte != b'%');
        let Some(conversion) = format.next().and_then(|_| Conversion::parse(&mut format)) else {
            return classes;
        };
        for amount in [conversion.width, conversion.precision] {
            if let Some(Amount::Argument(Some(position))) = amount {
                note(position, INT);
            }
        }
        if let Some((position, class)) = conversion.position.zip(conversion.class(word)) {
            note(position, class);
        }
    }
}
