//! Reading and writing characters, lines and blocks.

use super::{EOF, Handle};
use crate::call::{Call, Outcome, Pointer};
use crate::libc::table::{Function, functions};
use crate::libc::wide;
use crate::malloc;
use crate::system::Errno;

pub static FUNCTIONS: &[Function] = functions! {
    "fputc" | "putc" | "_IO_putc" | "fputc_unlocked" | "putc_unlocked" => fputc,
    "putchar" | "putchar_unlocked" => |call: &mut Call, byte| fputc(call, byte, Handle::STDOUT),
    "__overflow" => |call: &mut Call, stream, byte| fputc(call, byte, stream),
    "fputs" | "fputs_unlocked" => fputs,
    "puts" => puts,
    "fwrite" | "fwrite_unlocked" => fwrite,
    "fgetc" | "getc" | "_IO_getc" | "fgetc_unlocked" | "getc_unlocked" | "__uflow" => fgetc,
    "getchar" | "getchar_unlocked" => |call: &mut Call| fgetc(call, Handle::STDIN),
    "ungetc" => ungetc,
    "fgets" | "fgets_unlocked" => fgets,
    "__fgets_chk" => |call: &mut Call, line, _: u64, size, stream| fgets(call, line, size, stream),
    "gets" | "__gets_chk" => gets,
    "getdelim" | "__getdelim" => getdelim,
    "getline" => |call: &mut Call, line, size, stream| getdelim(call, line, size, 10, stream),
    "fread" | "fread_unlocked" => fread,
    "__fread_chk" => |call: &mut Call, to, _: u64, size, count, stream| {
        fread(call, to, size, count, stream)
    },
    "fputwc" | "putwc" => fputwc,
    "putwchar" => |call: &mut Call, character| fputwc(call, character, Handle::STDOUT),
    "fputws" => fputws,
    "fgetwc" | "getwc" => fgetwc,
    "getwchar" => |call: &mut Call| fgetwc(call, Handle::STDIN),
    "fgetws" => fgetws,
};

fn fputc(call: &mut Call, byte: i32, stream: Handle) -> Outcome<i32> {
    stream.write_byte(call, byte as u8).map(|()| byte & 0xff)
}

fn fputs(call: &mut Call, text: Pointer, stream: Handle) -> Outcome<i32> {
    let text = call.string(text)?;
    stream.write(call, &text).map(|()| 1)
}

fn puts(call: &mut Call, text: Pointer) -> Outcome<i32> {
    let mut line = call.string(text)?;
    line.push(b'\n');
    Handle::STDOUT.write(call, &line).map(|()| line.len() as i32)
}

fn fwrite(call: &mut Call, from: Pointer, size: u64, count: u64, stream: Handle) -> Outcome<u64> {
    let bytes = call.read_any(from, size.wrapping_mul(count))?;
    let written = stream.write(call, &bytes);
    Ok(if call.recover(written)?.is_some() && size > 0 { count } else { 0 })
}

fn fgetc(call: &mut Call, stream: Handle) -> Outcome<i32> {
    Ok(stream.read_byte(call)?.map_or(EOF, i32::from))
}

fn ungetc(call: &mut Call, byte: i32, stream: Handle) -> Outcome<i32> {
    const MOST_PUSHED_BACK: usize = 2 << 20;
    let file = stream.file(call)?;
    let waiting = file.unread().len();
    if byte == EOF || waiting >= MOST_PUSHED_BACK {
        return Ok(EOF);
    }
    file.push_back(byte as u8);
    call.spend(waiting as u64);
    Ok(byte & 0xff)
}

fn fgets(call: &mut Call, to: Pointer, size: i32, stream: Handle) -> Outcome<Pointer> {
    let line = stream.read(call, size.max(1) as u64 - 1, Some(b'\n'))?;
    if line.is_empty() && size != 1 {
        return Ok(Pointer::NULL);
    }
    call.write_string(to, line).map(|()| to)
}

fn gets(call: &mut Call, to: Pointer) -> Outcome<Pointer> {
    let mut line = Handle::STDIN.read(call, u64::MAX, Some(b'\n'))?;
    if line.is_empty() {
        return Ok(Pointer::NULL);
    }
    line.pop_if(|last| *last == b'\n');
    call.write_string(to, line).map(|()| to)
}

fn getdelim(
    call: &mut Call,
    line_at: Pointer,
    size_at: Pointer,
    delimiter: i32,
    stream: Handle,
) -> Outcome<i64> {
    const FIRST_SIZE: u64 = 120;
    if line_at.is_null() || size_at.is_null() {
        return Err(Errno::INVALID.into());
    }
    let mut block = call.load_pointer(line_at)?;
    let mut size = if block.is_null() { 0 } else { call.load(size_at, call.word())? };
    let resize = |call: &mut Call, old, new_size| {
        let block = malloc::realloc(call, old, new_size)?;
        call.store_pointer(line_at, block)?;
        call.store(size_at, call.word(), new_size).map(|()| block)
    };
    if size == 0 {
        size = FIRST_SIZE;
        block = resize(call, Pointer::NULL, size)?;
    }
    let line = stream.read(call, u64::MAX, Some(delimiter as u8))?;
    let length = line.len() as u64;
    if length == 0 {
        return Ok(-1);
    }
    if length >= size {
        block = resize(call, block, (length + 1).max(2 * size))?;
    }
    call.write_string(block, line).map(|()| length as i64)
}

fn fread(call: &mut Call, to: Pointer, size: u64, count: u64, stream: Handle) -> Outcome<u64> {
    let read = stream.read(call, size.saturating_mul(count), None);
    let bytes = call.recover(read)?.unwrap_or_default();
    call.write(to, &bytes)?;
    Ok(bytes.len() as u64 / size.max(1))
}

fn fputwc(call: &mut Call, character: u32, stream: Handle) -> Outcome<u32> {
    stream.write(call, &wide::encode_lossily(call, &[character])).map(|()| character)
}

fn fputws(call: &mut Call, text: Pointer, stream: Handle) -> Outcome<i32> {
    let text = call.wide_string(text, u64::MAX)?;
    stream.write(call, &wide::encode_lossily(call, &text)).map(|()| 1)
}

/// `None` at the end of the file.
fn next_wide(call: &mut Call, stream: Handle) -> Outcome<Option<u32>> {
    let mut bytes = Vec::new();
    while let Some(&byte) = stream.fill(call)?.first() {
        stream.file(call)?.consume(1);
        bytes.push(byte);
        if let Some(character) = wide::decode_one(call, &bytes)? {
            return Ok(Some(character.into()));
        }
    }
    Ok(None)
}

fn fgetwc(call: &mut Call, stream: Handle) -> Outcome<u32> {
    stream.begin_reading(call)?;
    Ok(next_wide(call, stream)?.unwrap_or(u32::MAX))
}

fn fgetws(call: &mut Call, to: Pointer, size: i32, stream: Handle) -> Outcome<Pointer> {
    stream.begin_reading(call)?;
    let mut line = Vec::new();
    while (line.len() as i64) < i64::from(size) - 1 && line.last() != Some(&10) {
        let Some(character) = next_wide(call, stream)? else { break };
        line.push(character);
    }
    if line.is_empty() {
        return Ok(Pointer::NULL);
    }
    call.write_wide_string(to, &line).map(|()| to)
}
