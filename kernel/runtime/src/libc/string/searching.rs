//! Measuring and searching. Most functions serve `char` and `wchar_t`, by `UNIT`.

use crate::call::{Call, Outcome, Pointer};

use crate::libc::table::{Function, functions};

pub static FUNCTIONS: &[Function] = functions! {
"strlen" => |call: &mut Call, text| call.length::<1>(text, u64::MAX),
"wcslen" => |call: &mut Call, text| call.length::<4>(text, u64::MAX),
"strnlen" => |call: &mut Call, text, most| call.length::<1>(text, most),
"wcsnlen" => |call: &mut Call, text, most| call.length::<4>(text, most),
"memchr" => memchr::<1>,
"wmemchr" => memchr::<4>,
"memrchr" => memrchr,
"strchr" | "index" => strchr::<1>,
"wcschr" => strchr::<4>,
"strchrnul" => strchrnul::<1>,
"strrchr" | "rindex" => strrchr::<1>,
"wcsrchr" => strrchr::<4>,
"strstr" => |call: &mut Call, text, part| strstr::<1>(call, text, part, |unit| unit),
"wcsstr" => |call: &mut Call, text, part| strstr::<4>(call, text, part, |unit| unit),
"strcasestr" => |call: &mut Call, text, part| {
    strstr::<1>(call, text, part, |byte| (byte as u8).to_ascii_lowercase().into())
},
"memmem" => memmem,
};

fn narrowed<const UNIT: u64>(character: u32) -> u32 {
    if UNIT == 1 { character & 0xff } else { character }
}

fn at_or_null(start: Pointer, offset: Option<u64>) -> Pointer {
    offset.map_or(Pointer::NULL, |offset| start.offset(offset))
}

fn memchr<const UNIT: u64>(
    call: &mut Call,
    block: Pointer,
    wanted: u32,
    count: u64,
) -> Outcome<Pointer> {
    let before = call.scan_for::<UNIT>(block, count, [wanted; 2])?;
    Ok(at_or_null(block, (before < count).then_some(before * UNIT)))
}

fn memrchr(call: &mut Call, block: Pointer, wanted: i32, size: u64) -> Outcome<Pointer> {
    let found = call.read_any(block, size)?.iter().rposition(|&byte| byte == wanted as u8);
    Ok(at_or_null(block, found.map(|index| index as u64)))
}

fn strchrnul<const UNIT: u64>(call: &mut Call, text: Pointer, wanted: u32) -> Outcome<Pointer> {
    Ok(text.offset(call.scan_for::<UNIT>(text, u64::MAX, [wanted, 0])? * UNIT))
}

fn strchr<const UNIT: u64>(call: &mut Call, text: Pointer, wanted: u32) -> Outcome<Pointer> {
    let stop = strchrnul::<UNIT>(call, text, wanted)?;
    let is_found = call.character::<UNIT>(stop, 0) == Some(narrowed::<UNIT>(wanted));
    Ok(if is_found { stop } else { Pointer::NULL })
}

fn strrchr<const UNIT: u64>(call: &mut Call, text: Pointer, wanted: u32) -> Outcome<Pointer> {
    let (mut offset, mut last) = (0, None);
    call.scan::<UNIT>(text, u64::MAX, |unit| {
        if unit == narrowed::<UNIT>(wanted) {
            last = Some(offset);
        }
        offset += UNIT;
        unit == 0
    })?;
    Ok(at_or_null(text, last))
}

/// Knuth, Morris and Pratt's search: it sees each character once, and so reads no further than
/// the match.
struct Matcher {
    part: Vec<u32>,
    /// For each length matched, the longest shorter start of `part` that also ends it.
    fallback: Vec<usize>,
    matched: usize,
}

impl Matcher {
    fn new(part: Vec<u32>) -> Matcher {
        let mut matcher = Matcher { part, fallback: vec![0, 0], matched: 0 };
        for index in 1..matcher.part.len() {
            matcher.completes(matcher.part[index]);
            matcher.fallback.push(matcher.matched);
        }
        Matcher { matched: 0, ..matcher }
    }

    #[inline]
    fn completes(&mut self, unit: u32) -> bool {
        while self.matched > 0 && self.part[self.matched] != unit {
            self.matched = self.fallback[self.matched];
        }
        self.matched += usize::from(self.part[self.matched] == unit);
        self.matched == self.part.len()
    }
}

fn strstr<const UNIT: u64>(
    call: &mut Call,
    text: Pointer,
    part: Pointer,
    fold: impl Fn(u32) -> u32,
) -> Outcome<Pointer> {
    let part: Vec<u32> = call.characters::<UNIT>(part, u64::MAX)?.into_iter().map(&fold).collect();
    let length = part.len();
    if length == 0 {
        return Ok(text);
    }
    let mut matcher = Matcher::new(part);
    let last =
        call.scan::<UNIT>(text, u64::MAX, |unit| unit == 0 || matcher.completes(fold(unit)))?;
    Ok(at_or_null(text, (matcher.matched == length).then(|| (last + 1 - length as u64) * UNIT)))
}

fn memmem(
    call: &mut Call,
    block: Pointer,
    size: u64,
    part: Pointer,
    length: u64,
) -> Outcome<Pointer> {
    if length == 0 {
        return Ok(block);
    }
    let mut matcher = Matcher::new(call.read(part, length)?.into_iter().map(u32::from).collect());
    let last = call.scan::<1>(block, size, |byte| matcher.completes(byte))?;
    Ok(at_or_null(block, (last < size).then(|| last + 1 - length)))
}
