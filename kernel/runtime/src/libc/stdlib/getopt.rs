//! getopt, which like glibc's moves the operands behind the options as it goes.

use crate::call::{Call, Outcome, Pointer};
use crate::libc::stdio::Handle;
use crate::libc::table::{Function, functions};

pub static FUNCTIONS: &[Function] = functions! {
    "getopt" => getopt,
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

struct Scanner<'a, 'b> {
    call: &'a mut Call<'b>,
    progress: Progress,
    count: u64,
    vector: Pointer,
}

fn getopt(call: &mut Call, count: u32, vector: Pointer, letters: Pointer) -> Outcome<i32> {
    let (letters, optind) = (call.string(letters)?, call.variable("optind"));
    let mut progress = call.libc.options.clone();
    if let Some(index) = optind.map(|optind| call.load(optind, 4)).transpose()?
        && index != progress.index
    {
        let index = index.max(1);
        let operands = progress.operands.start.min(index)..progress.operands.end.min(index);
        progress = Progress { index, letter: 0, operands };
    }
    let mut scanner = Scanner { call, progress, count: count.into(), vector };
    let found = scanner.next(&letters)?;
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

    fn next(&mut self, letters: &[u8]) -> Outcome<i32> {
        self.set_value(Pointer::NULL)?;
        if self.progress.letter == 0 && !self.find_options(letters.starts_with(b"+"))? {
            return Ok(-1);
        }
        let letters = letters.strip_prefix(b"+").unwrap_or(letters);
        let (argument, text) = self.argument(self.progress.index)?;
        let at = self.progress.letter.max(1);
        let (letter, has_rest) = (text.get(at).copied().unwrap_or(0), at + 1 < text.len());
        let known = letters.iter().position(|&known| known == letter && letter != b':');
        let colons = known.map(|at| letters[at + 1..].iter().take_while(|&&c| c == b':').count());
        let takes_value = colons.is_some_and(|colons| colons > 0);
        self.progress.letter = if has_rest && !takes_value { at + 1 } else { 0 };
        self.progress.index += u64::from(self.progress.letter == 0);
        let is_quiet = letters.starts_with(b":");
        match colons {
            None => return self.complain("invalid option", letter, is_quiet).map(|()| b'?'.into()),
            Some(1..) if has_rest => self.set_value(argument.offset(at as u64 + 1))?,
            Some(1) if self.progress.index >= self.count => {
                self.complain("option requires an argument", letter, is_quiet)?;
                return Ok(if is_quiet { b':' } else { b'?' }.into());
            }
            Some(1) => {
                let (value, _) = self.argument(self.progress.index)?;
                self.progress.index += 1;
                self.set_value(value)?;
            }
            Some(_) => {}
        }
        Ok(letter.into())
    }

    fn set_value(&mut self, value: Pointer) -> Outcome {
        self.call.variable("optarg").map_or(Ok(()), |optarg| self.call.store_pointer(optarg, value))
    }

    fn complain(&mut self, problem: &str, letter: u8, is_quiet: bool) -> Outcome {
        if let Some(optopt) = self.call.variable("optopt") {
            self.call.store(optopt, 4, letter.into())?;
        }
        let opterr =
            self.call.variable("opterr").map_or(Ok(1), |opterr| self.call.load(opterr, 4))?;
        if is_quiet || opterr == 0 {
            return Ok(());
        }
        let (_, program) = self.argument(0)?;
        let message = [&program, &b": "[..], problem.as_bytes(), b" -- '", &[letter], b"'\n"];
        Handle::STDERR.write(self.call, &message.concat())
    }
}
