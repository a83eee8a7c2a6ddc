//! Carrying out a scanf format.

use super::reader::Reader;
use crate::call::{Arguments, Call, Outcome, Pointer};
use crate::libc::stdio::EOF;
use crate::libc::stdio::directive::{Format, Length, MAX_POSITION};
use crate::libc::wide;
use crate::malloc;
use crate::number::{Precision, Real, is_space, parse_integer, parse_real};
use crate::system::Errno;

enum Value {
    Integer {
        bits: u64,
        bytes: u64,
    },
    Real(Real),
    Bytes(Vec<u8>),
    /// For `%ms`.
    Allocated(Vec<u8>),
}

enum Failure {
    EndOfInput,
    Mismatch,
}

struct Conversion {
    position: Option<usize>,
    suppressed: bool,
    width: Option<usize>,
    allocates: bool,
    length: Length,
    letter: u8,
}

impl Conversion {
    /// conversion = \[position\] \["*"\] \[width\] \["m"\] \[length\] letter
    fn parse(format: &mut Format) -> Option<Conversion> {
        let position = format.position();
        let suppressed = format.take_while(|byte| b"*'I".contains(&byte)).contains(&b'*');
        let width = format.number().filter(|&width| width > 0);
        let allocates = format.eat(b'm');
        let (length, letter) = format.length_and_letter()?;
        Some(Conversion { position, suppressed, width, allocates, length, letter })
    }
}

/// Stores nothing until all is read: a call that waits for input is made again from its start.
pub(super) fn scan(mut reader: Reader, format: &[u8], mut arguments: Arguments) -> Outcome<i32> {
    let mut format = Format(format);
    let mut found = Vec::new();
    let failure = loop {
        let Some(byte) = format.next() else { break None };
        let step = match byte {
            _ if is_space(byte) => Ok(reader.skip_space()?),
            b'%' if format.eat(b'%') => {
                reader.skip_space()?;
                literal(&mut reader, byte)?
            }
            b'%' => match Conversion::parse(&mut format) {
                Some(conversion) => convert(&mut reader, &conversion, &mut format)?
                    .map(|value| found.push((conversion, value))),
                None => Err(Failure::Mismatch),
            },
            _ => literal(&mut reader, byte)?,
        };
        if let Err(failure) = step {
            break Some(failure);
        }
    };
    let call = reader.call;
    call.spend(reader.consumed as u64 * 64);
    let (mut pointers, mut next, mut assigned) = (Vec::new(), 0.., 0);
    for (conversion, value) in found.into_iter().filter(|(conversion, _)| !conversion.suppressed) {
        let position = conversion.position.or_else(|| next.next());
        let position = position.filter(|&at| at < MAX_POSITION).ok_or(Errno::INVALID)?;
        while pointers.len() <= position {
            pointers.push(arguments.pointer(call)?);
        }
        store(call, pointers[position], value)?;
        assigned += i32::from(conversion.letter != b'n');
    }
    Ok(if assigned == 0 && matches!(failure, Some(Failure::EndOfInput)) { EOF } else { assigned })
}

fn store(call: &mut Call, to: Pointer, value: Value) -> Outcome {
    match value {
        Value::Integer { bits, bytes } => call.store(to, bytes, bits),
        Value::Real(value) => call.store_real(to, value),
        Value::Bytes(bytes) => call.write(to, &bytes),
        Value::Allocated(bytes) => {
            let block = malloc::malloc(call, bytes.len() as u64)?;
            call.write(block, &bytes)?;
            call.store_pointer(to, block)
        }
    }
}

fn literal(reader: &mut Reader, wanted: u8) -> Outcome<Result<(), Failure>> {
    reader.begin_field(1);
    Ok(match reader.peek()? {
        None => Err(Failure::EndOfInput),
        Some(_) => reader.take_if(|byte| byte == wanted)?.then_some(()).ok_or(Failure::Mismatch),
    })
}

fn convert(
    reader: &mut Reader,
    conversion: &Conversion,
    format: &mut Format,
) -> Outcome<Result<Value, Failure>> {
    let &Conversion { length, letter, .. } = conversion;
    let word = reader.call.word();
    if letter == b'n' {
        let bytes = length.integer_bytes(word);
        return Ok(Ok(Value::Integer { bits: reader.consumed as u64, bytes }));
    }
    if !matches!(letter, b'c' | b'[') {
        reader.skip_space()?;
    }
    if reader.peek()?.is_none() {
        return Ok(Err(Failure::EndOfInput));
    }
    reader.begin_field(conversion.width.unwrap_or(if letter == b'c' { 1 } else { usize::MAX }));
    let value = match letter {
        b'c' => text(reader, conversion, |_| true)?,
        b's' => text(reader, conversion, |byte| !is_space(byte))?,
        b'[' => match scan_set(format) {
            Some(set) => text(reader, conversion, |byte| set[usize::from(byte)])?,
            None => None,
        },
        b'd' | b'u' => integer(reader, conversion, 10, length)?,
        b'i' => integer(reader, conversion, 0, length)?,
        b'o' => integer(reader, conversion, 8, length)?,
        b'x' | b'X' => integer(reader, conversion, 16, length)?,
        b'p' if reader.take_word("(nil)")? => Some(Value::Integer { bits: 0, bytes: word }),
        b'p' => integer(reader, conversion, 16, Length::Long)?,
        b'f' | b'F' | b'e' | b'E' | b'g' | b'G' | b'a' | b'A' => real(reader, length)?,
        _ => None,
    };
    Ok(value.ok_or(Failure::Mismatch))
}

/// Too large a number is clamped to a long, and then cut to its variable's size.
fn integer(
    reader: &mut Reader,
    conversion: &Conversion,
    base: u32,
    length: Length,
) -> Outcome<Option<Value>> {
    reader.take_integer(base)?;
    let parsed = parse_integer(&reader.field, base);
    let word = reader.call.word();
    let bytes = length.integer_bytes(word);
    let signed = matches!(conversion.letter, b'd' | b'i');
    let (bits, overflowed) = parsed.clamped(8 * bytes.max(word) as u32, signed);
    if overflowed {
        reader.call.set_errno(Errno::RANGE);
    }
    Ok((parsed.length > 0).then_some(Value::Integer { bits, bytes }))
}

fn real(reader: &mut Reader, length: Length) -> Outcome<Option<Value>> {
    if !reader.take_real()? {
        return Ok(None);
    }
    let precision = reader.call.nearest_precision(length.precision(Precision::Float));
    let parsed = parse_real(&reader.field, precision);
    if parsed.out_of_range {
        reader.call.set_errno(Errno::RANGE);
    }
    Ok(Some(Value::Real(parsed.value)))
}

fn text(
    reader: &mut Reader,
    conversion: &Conversion,
    wanted: impl Fn(u8) -> bool,
) -> Outcome<Option<Value>> {
    if !reader.take_while(wanted)? {
        return Ok(None);
    }
    if conversion.length.is_wide() {
        reader.finish_character()?;
    }
    let mut bytes = std::mem::take(&mut reader.field);
    if conversion.letter != b'c' {
        bytes.push(0);
    }
    if conversion.length.is_wide() {
        bytes = wide::decode(reader.call, &bytes)?.into_iter().flat_map(u32::to_le_bytes).collect();
    }
    Ok(Some(if conversion.allocates { Value::Allocated(bytes) } else { Value::Bytes(bytes) }))
}

/// set = \["^"\] \["]"\] (byte | byte "-" byte)* "]"
fn scan_set(format: &mut Format) -> Option<[bool; 256]> {
    let negated = format.eat(b'^');
    let mut set = [negated; 256];
    let mut previous = None;
    loop {
        let byte = format.next()?;
        match (previous, byte, format.0.first()) {
            (Some(_), b']', _) => return Some(set),
            (Some(low), b'-', Some(&high)) if high != b']' && low <= high => {
                set[usize::from(low)..=usize::from(high)].fill(!negated);
            }
            _ => set[usize::from(byte)] = !negated,
        }
        previous = Some(byte);
    }
}
