//! The options that start with `--`, which may be shortened while they stay distinct.

use super::Scanner;
use crate::call::{Outcome, Pointer};

#[derive(Clone, Copy)]
pub(super) struct LongOptions {
    /// The array of `struct option`.
    pub table: Pointer,
    /// Where to store the index of the one found, unless it is null.
    pub index_at: Pointer,
}

const NO_ARGUMENT: u64 = 0;
const REQUIRED_ARGUMENT: u64 = 1;

struct Entry {
    index: u64,
    name: Vec<u8>,
    has_argument: u64,
    flag: Pointer,
    value: i32,
}

impl Entry {
    fn meaning(&self) -> (u64, u64, i32) {
        (self.has_argument, self.flag.value, self.value)
    }
}

impl Scanner<'_, '_> {
    /// The entry of that name; or else the first that starts so, and those that mean something else.
    fn candidates(&mut self, table: Pointer, start: &[u8]) -> Outcome<Vec<Entry>> {
        let (call, mut found) = (&mut *self.call, Vec::<Entry>::new());
        let word = call.word();
        for index in 0.. {
            let member = |number: u64| table.offset((4 * index + number) * word);
            let name = call.load_pointer(member(0))?;
            if name.is_null() {
                break;
            }
            let name = call.string(name)?;
            if !name.starts_with(start) {
                continue;
            }
            let (has_argument, flag) = (call.load(member(1), 4)?, call.load_pointer(member(2))?);
            let value = call.load(member(3), 4)? as i32;
            let entry = Entry { index, name, has_argument, flag, value };
            if entry.name == start {
                return Ok(vec![entry]);
            }
            if found.first().is_none_or(|first| first.meaning() != entry.meaning()) {
                found.push(entry);
            }
        }
        Ok(found)
    }

    /// `given` is the text at `argument`, which follows the dashes.
    pub(super) fn long_option(
        &mut self,
        long: LongOptions,
        argument: Pointer,
        given: &[u8],
    ) -> Outcome<i32> {
        self.progress.index += 1;
        let equals = given.iter().position(|&byte| byte == b'=');
        let candidates = self.candidates(long.table, &given[..equals.unwrap_or(given.len())])?;
        let Entry { index, name, has_argument, flag, value } = match &candidates[..] {
            [] => return self.complain(0, &[b"unrecognized option '--", given, b"'"]),
            [entry] => entry,
            several => {
                let mut problem: Vec<&[u8]> =
                    vec![b"option '--", given, b"' is ambiguous; possibilities:"];
                problem.extend(several.iter().flat_map(|it| [b" '--", &it.name[..], b"'"]));
                return self.complain(0, &problem);
            }
        };
        match (equals, *has_argument) {
            (Some(_), NO_ARGUMENT) => {
                return self
                    .complain(*value, &[b"option '--", name, b"' doesn't allow an argument"]);
            }
            (Some(at), _) => self.set_value(argument.offset(at as u64 + 1))?,
            (None, REQUIRED_ARGUMENT) if !self.take_value()? => {
                let problem: [&[u8]; 3] = [b"option '--", name, b"' requires an argument"];
                return self.complain_of_no_value(*value, &problem);
            }
            (None, _) => {}
        }
        if !long.index_at.is_null() {
            self.call.store(long.index_at, 4, *index)?;
        }
        if flag.is_null() {
            Ok(*value)
        } else {
            self.call.store(*flag, 4, *value as u64).map(|()| 0)
        }
    }
}
