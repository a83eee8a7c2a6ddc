//! getopt, which like glibc's moves the operands behind the options as it goes.

mod long;

use self::long::LongOptions;
use crate::call::{Call, Outcome, Pointer};
use crate::libc::stdio::Handle;
use crate::libc::table::{Function, functions};

pub static FUNCTIONS: &[Function] = functions! {
    "getopt" => |call: &mut Call, count, vector, letters| {
        getopt_long(call, count, vector, letters, Pointer::NULL, Pointer::NULL)
    },
    "getopt_long" => getopt_long,
};

#[derive(Clone)]
pub struct Progress {
    /// Stands in for `optind` in a program that does not name it.
    index: u64,
    /// The next letter's place in the argument at `index`; 0 between arguments.
    letter: usize,
    /// The operands that have been passed over, which lie together before `index`.
    operands: std::ops::Range<u64>,
}

impl Default for Progress {
    fn default() -> Progress {
        Progress { index: 1, letter: 0, operands: 1..1 }
    }
}

/// What becomes of the arguments that are no options.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Operands {
    Moved,
    /// The first one ends the options.
    End,
    /// Each is given as the value of the option 1.
    Returned,
}

const UNKNOWN: i32 = b'?' as i32;

struct Scanner<'a, 'b> {
    call: &'a mut Call<'b>,
    progress: Progress,
    count: u64,
    vector: Pointer,
    /// Whether the letters start with `:`, which asks for no messages.
    is_quiet: bool,
}

fn getopt_long(
    call: &mut Call,
    count: u32,
    vector: Pointer,
    letters: Pointer,
    table: Pointer,
    index_at: Pointer,
) -> Outcome<i32> {
    let (letters, optind) = (call.string(letters)?, call.variable("optind"));
    let mut progress = call.libc.options.clone();
    if let Some(index) = optind.map(|optind| call.load(optind, 4)).transpose()?
        && index != progress.index
    {
        let index = index.max(1);
        let operands = progress.operands.start.min(index)..progress.operands.end.min(index);
        progress = Progress { index, letter: 0, operands };
    }
    let (order, letters) = match &letters[..] {
        [b'+', rest @ ..] => (Operands::End, rest),
        [b'-', rest @ ..] => (Operands::Returned, rest),
        all => (Operands::Moved, all),
    };
    let is_quiet = letters.starts_with(b":");
    let mut scanner = Scanner { call, progress, count: count.into(), vector, is_quiet };
    let long = (!table.is_null()).then_some(LongOptions { table, index_at });
    let found = scanner.next(order, letters, long)?;
    let index = scanner.progress.index;
    call.libc.options = scanner.progress;
    optind.map_or(Ok(()), |optind| call.store(optind, 4, index)).map(|()| found)
}

impl Scanner<'_, '_> {
    fn slot(&self, index: u64) -> Pointer {
        self.vector.offset(index * self.call.word())
    }

    fn argument(&mut self, index: u64) -> Outcome<(Pointer, Vec<u8>)> {
        let argument = self.call.load_pointer(self.slot(index))?;
        Ok((argument, self.call.string(argument)?))
    }

    /// Moves the options that were read since the last operands in front of them.
    fn gather_operands(&mut self) -> Outcome {
        let (operands, index) = (self.progress.operands.clone(), self.progress.index);
        let places = operands.start..index;
        let loaded = places.clone().map(|at| self.call.load_pointer(self.slot(at)));
        let mut arguments = loaded.collect::<Outcome<Vec<_>>>()?;
        let length = operands.end - operands.start;
        arguments.rotate_left(length as usize);
        for (at, argument) in places.zip(arguments).filter(|_| length > 0) {
            self.call.store_pointer(self.slot(at), argument)?;
        }
        self.progress.operands = index - length..index;
        Ok(())
    }

    /// Says whether there is another argument that holds options.
    fn find_options(&mut self, stops_at_operand: bool) -> Outcome<bool> {
        self.gather_operands()?;
        while self.progress.index < self.count {
            match &self.argument(self.progress.index)?.1[..] {
                b"--" => {
                    self.progress.index += 1;
                    self.gather_operands()?;
                    break;
                }
                [b'-', _, ..] => return Ok(true),
                _ if stops_at_operand => break,
                _ => self.progress.index += 1,
            }
            self.progress.operands.end = self.progress.index;
        }
        let first = self.progress.operands.start;
        self.progress = Progress { index: first, letter: 0, operands: first..first };
        Ok(false)
    }

    fn next(&mut self, order: Operands, letters: &[u8], long: Option<LongOptions>) -> Outcome<i32> {
        self.set_value(Pointer::NULL)?;
        if self.progress.letter == 0 {
            if order == Operands::Returned
                && self.progress.index < self.count
                && !matches!(self.argument(self.progress.index)?.1[..], [b'-', _, ..])
            {
                return self.take_value().map(|_| 1);
            }
            if !self.find_options(order == Operands::End)? {
                return Ok(-1);
            }
        }
        let (argument, text) = self.argument(self.progress.index)?;
        match long.zip(text.strip_prefix(b"--")) {
            Some((long, given)) => self.long_option(long, argument.offset(2), given),
            None => self.short_option(letters, argument, &text),
        }
    }

    fn short_option(&mut self, letters: &[u8], argument: Pointer, text: &[u8]) -> Outcome<i32> {
        let at = self.progress.letter.max(1);
        let (letter, has_rest) = (text.get(at).copied().unwrap_or(0), at + 1 < text.len());
        let known = letters.iter().position(|&known| known == letter && letter != b':');
        let colons = known.map(|at| letters[at + 1..].iter().take_while(|&&c| c == b':').count());
        let takes_value = colons.is_some_and(|colons| colons > 0);
        self.progress.letter = if has_rest && !takes_value { at + 1 } else { 0 };
        self.progress.index += u64::from(self.progress.letter == 0);
        match colons {
            None => {
                return self.complain(letter.into(), &[b"invalid option -- '", &[letter], b"'"]);
            }
            Some(1..) if has_rest => self.set_value(argument.offset(at as u64 + 1))?,
            Some(1) if !self.take_value()? => {
                let problem: [&[u8]; 3] = [b"option requires an argument -- '", &[letter], b"'"];
                return self.complain_of_no_value(letter.into(), &problem);
            }
            Some(_) => {}
        }
        Ok(letter.into())
    }

    /// Makes the next argument the value, and says whether there was one.
    fn take_value(&mut self) -> Outcome<bool> {
        if self.progress.index >= self.count {
            return Ok(false);
        }
        let (value, _) = self.argument(self.progress.index)?;
        self.progress.index += 1;
        self.set_value(value).map(|()| true)
    }

    fn set_value(&mut self, value: Pointer) -> Outcome {
        self.call.variable("optarg").map_or(Ok(()), |optarg| self.call.store_pointer(optarg, value))
    }

    fn complain_of_no_value(&mut self, option: i32, problem: &[&[u8]]) -> Outcome<i32> {
        self.complain(option, problem)
            .map(|result| if self.is_quiet { b':'.into() } else { result })
    }

    fn complain(&mut self, option: i32, problem: &[&[u8]]) -> Outcome<i32> {
        if let Some(optopt) = self.call.variable("optopt") {
            self.call.store(optopt, 4, option as u64)?;
        }
        let opterr =
            self.call.variable("opterr").map_or(Ok(1), |opterr| self.call.load(opterr, 4))?;
        if !self.is_quiet && opterr != 0 {
            let (_, program) = self.argument(0)?;
            let message = [&program, &b": "[..], &problem.concat(), b"\n"];
            Handle::STDERR.write(self.call, &message.concat())?;
        }
        Ok(UNKNOWN)
    }
}
