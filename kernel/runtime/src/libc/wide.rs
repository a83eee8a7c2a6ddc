//! Wide characters to bytes and back: ASCII in the "C" locale, and otherwise UTF-8.

use super::table::{Function, functions};
use crate::call::{Call, Outcome, Pointer};
use crate::system::Errno;

pub static FUNCTIONS: &[Function] = functions! {
    "mbstowcs" => mbstowcs,
    "wcstombs" => wcstombs,
    "mbrtowc" | "mbrtoc32" => mbrtowc,
    "mbrlen" => |call: &mut Call, text, most| mbrtowc(call, Pointer::NULL, text, most),
    "mbtowc" => |call: &mut Call, to, text, most| Ok(mbrtowc(call, to, text, most)?.max(-1)),
    "mblen" => |call: &mut Call, text, most| Ok(mbrtowc(call, Pointer::NULL, text, most)?.max(-1)),
    "wcrtomb" | "c32rtomb" => |call: &mut Call, to, character| {
        Ok(wctomb(call, to, character)?.max(1))
    },
    "wctomb" => wctomb,
    "mbsinit" => |_: &mut Call| Ok(true),
    "btowc" | "wctob" => |_: &mut Call, byte: i32| {
        Ok(if (0..128).contains(&byte) { byte } else { -1 })
    },
    "__ctype_get_mb_cur_max" => |call: &mut Call| Ok(if call.libc.utf8_locale { 6u64 } else { 1 }),
};

pub fn to_utf8(characters: &[u32]) -> String {
    characters.iter().map(|&character| char::from_u32(character).unwrap_or('?')).collect()
}

pub fn encode_one(call: &Call, character: u32) -> Result<Vec<u8>, Errno> {
    let known = char::from_u32(character).filter(|c| c.is_ascii() || call.libc.utf8_locale);
    Ok(known.ok_or(Errno::BAD_CHARACTER)?.to_string().into_bytes())
}

/// As wide streams do, which write `?` for what the locale lacks.
pub fn encode_lossily(call: &Call, characters: &[u32]) -> Vec<u8> {
    characters
        .iter()
        .flat_map(|&character| encode_one(call, character).unwrap_or(vec![b'?']))
        .collect()
}

/// The first character; `None` when the bytes are only the start of one.
pub fn decode_one(call: &Call, bytes: &[u8]) -> Result<Option<char>, Errno> {
    let whole = bytes.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
    let is_cut_short =
        || str::from_utf8(bytes).err().is_none_or(|error| error.error_len().is_none());
    match whole {
        Some(character) if character.is_ascii() => Ok(whole),
        _ if bytes.is_empty() || call.libc.utf8_locale && (whole.is_some() || is_cut_short()) => {
            Ok(whole)
        }
        _ => Err(Errno::BAD_CHARACTER),
    }
}

pub fn decode(call: &Call, bytes: &[u8]) -> Result<Vec<u32>, Errno> {
    let text = str::from_utf8(bytes).ok().filter(|text| text.is_ascii() || call.libc.utf8_locale);
    Ok(text.ok_or(Errno::BAD_CHARACTER)?.chars().map(u32::from).collect())
}

fn mbrtowc(call: &mut Call, to: Pointer, text: Pointer, most: u64) -> Outcome<i64> {
    const INCOMPLETE: i64 = -2;
    if text.is_null() {
        return Ok(0);
    }
    for length in 1..=most.min(4) {
        let bytes = call.read(text, length)?;
        if let Some(character) = decode_one(call, &bytes)? {
            if !to.is_null() {
                call.store(to, 4, character.into())?;
            }
            return Ok(if character == '\0' { 0 } else { length as i64 });
        }
    }
    Ok(INCOMPLETE)
}

fn wctomb(call: &mut Call, to: Pointer, character: u32) -> Outcome<i64> {
    if to.is_null() {
        return Ok(0);
    }
    let bytes = encode_one(call, character)?;
    call.write(to, &bytes).map(|()| bytes.len() as i64)
}

fn mbstowcs(call: &mut Call, to: Pointer, text: Pointer, most: u64) -> Outcome<u64> {
    let bytes = call.string(text)?;
    let characters = decode(call, &bytes)?;
    if to.is_null() {
        return Ok(characters.len() as u64);
    }
    let kept = characters.iter().chain(&[0]).take(most as usize);
    call.write(to, &kept.flat_map(|character| character.to_le_bytes()).collect::<Vec<u8>>())?;
    Ok(most.min(characters.len() as u64))
}

fn wcstombs(call: &mut Call, to: Pointer, text: Pointer, most: u64) -> Outcome<u64> {
    let mut bytes = Vec::new();
    for character in call.wide_string(text, u64::MAX)?.into_iter().chain([0]) {
        let encoded = encode_one(call, character)?;
        if !to.is_null() && (bytes.len() + encoded.len()) as u64 > most {
            break;
        }
        bytes.extend(encoded);
    }
    if !to.is_null() {
        call.write(to, &bytes)?;
    }
    Ok((bytes.len() - usize::from(bytes.ends_with(&[0]))) as u64)
}
