//! The functions that take a set of characters. Most serve `char` and `wchar_t`, by `UNIT`.

use crate::call::{Call, Outcome, Pointer};
use crate::libc::statics::Static;
use crate::libc::table::{Function, functions};

pub static FUNCTIONS: &[Function] = functions! {
    "strspn" => |call: &mut Call, text, set| span::<1>(call, text, set, true),
    "wcsspn" => |call: &mut Call, text, set| span::<4>(call, text, set, true),
    "strcspn" => |call: &mut Call, text, set| span::<1>(call, text, set, false),
    "wcscspn" => |call: &mut Call, text, set| span::<4>(call, text, set, false),
    "strpbrk" => strpbrk::<1>,
    "wcspbrk" => strpbrk::<4>,
    "strtok" => |call: &mut Call, text, set| {
        strtok_r::<1>(call, text, set, Static::Token.pointer(call.target()))
    },
    "strtok_r" => strtok_r::<1>,
    "wcstok" => strtok_r::<4>,
    "strsep" => strsep,
};

/// The characters of a string, such as strtok's delimiters.
struct Set {
    narrow: [bool; 256],
    /// In order.
    wide: Vec<u32>,
}

impl Set {
    fn read<const UNIT: u64>(call: &mut Call, members: Pointer) -> Outcome<Set> {
        let mut set = Set { narrow: [false; 256], wide: Vec::new() };
        call.scan::<UNIT>(members, u64::MAX, |unit| {
            match set.narrow.get_mut(unit as usize) {
                Some(is_member) => *is_member = true,
                None => set.wide.push(unit),
            }
            unit == 0
        })?;
        set.wide.sort_unstable();
        Ok(set)
    }

    /// How many characters at the start of the text are in the set, or are not.
    fn span<const UNIT: u64>(&self, call: &mut Call, text: Pointer, inside: bool) -> Outcome<u64> {
        let holds = |unit: u32| match self.narrow.get(unit as usize) {
            Some(&is_member) => is_member,
            None => self.wide.binary_search(&unit).is_ok(),
        };
        call.scan::<UNIT>(text, u64::MAX, |unit| unit == 0 || holds(unit) != inside)
    }

    /// Ends the token at the first member, and gives what follows that; or else the token's end.
    fn cut<const UNIT: u64>(
        &self,
        call: &mut Call,
        token: Pointer,
    ) -> Outcome<Result<Pointer, Pointer>> {
        let end = token.offset(self.span::<UNIT>(call, token, false)? * UNIT);
        if call.character::<UNIT>(end, 0) == Some(0) {
            return Ok(Err(end));
        }
        call.store(end, UNIT, 0).map(|()| Ok(end.offset(UNIT)))
    }
}

fn span<const UNIT: u64>(
    call: &mut Call,
    text: Pointer,
    set: Pointer,
    inside: bool,
) -> Outcome<u64> {
    Set::read::<UNIT>(call, set)?.span::<UNIT>(call, text, inside)
}

fn strpbrk<const UNIT: u64>(call: &mut Call, text: Pointer, set: Pointer) -> Outcome<Pointer> {
    let stop = text.offset(span::<UNIT>(call, text, set, false)? * UNIT);
    Ok(if call.character::<UNIT>(stop, 0) == Some(0) { Pointer::NULL } else { stop })
}

fn strtok_r<const UNIT: u64>(
    call: &mut Call,
    text: Pointer,
    set: Pointer,
    saved: Pointer,
) -> Outcome<Pointer> {
    let text = if text.is_null() { call.load_pointer(saved)? } else { text };
    let set = Set::read::<UNIT>(call, set)?;
    let token = text.offset(set.span::<UNIT>(call, text, true)? * UNIT);
    let (Ok(rest) | Err(rest)) = set.cut::<UNIT>(call, token)?;
    call.store_pointer(saved, rest)?;
    Ok(if rest.value == token.value { Pointer::NULL } else { token })
}

fn strsep(call: &mut Call, saved: Pointer, set: Pointer) -> Outcome<Pointer> {
    let token = call.load_pointer(saved)?;
    if !token.is_null() {
        let rest = Set::read::<1>(call, set)?.cut::<1>(call, token)?.unwrap_or(Pointer::NULL);
        call.store_pointer(saved, rest)?;
    }
    Ok(token)
}
