//! Taking one field of input, with scanf's single character of look-ahead.

use crate::call::{Call, Outcome};
use crate::libc::stdio::Handle;
use crate::number::is_space;

pub(super) enum Source<'a> {
    Stream(Handle),
    Text(&'a [u8]),
}

pub(super) struct Reader<'a, 'b> {
    pub call: &'a mut Call<'b>,
    source: Source<'a>,
    pub consumed: usize,
    /// What has been taken since the field began.
    pub field: Vec<u8>,
    width: usize,
}

impl<'a, 'b> Reader<'a, 'b> {
    pub fn new(call: &'a mut Call<'b>, source: Source<'a>) -> Self {
        Reader { call, source, consumed: 0, field: Vec::new(), width: 0 }
    }

    pub fn peek(&mut self) -> Outcome<Option<u8>> {
        Ok(match self.source {
            Source::Stream(stream) => stream.fill(self.call)?.first().copied(),
            Source::Text(text) => text.get(self.consumed).copied(),
        })
    }

    pub fn begin_field(&mut self, width: usize) {
        self.field.clear();
        self.width = width;
    }

    /// Never looks beyond the field's width, since looking may mean waiting for input.
    pub fn take_if(&mut self, wanted: impl Fn(u8) -> bool) -> Outcome<bool> {
        if self.field.len() >= self.width {
            return Ok(false);
        }
        let Some(byte) = self.peek()?.filter(|&byte| wanted(byte)) else { return Ok(false) };
        if let Source::Stream(stream) = self.source {
            stream.file(self.call)?.consume(1);
        }
        self.consumed += 1;
        self.field.push(byte);
        Ok(true)
    }

    /// Whether it took anything.
    pub fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> Outcome<bool> {
        let before = self.consumed;
        while self.take_if(&wanted)? {}
        Ok(self.consumed > before)
    }

    pub fn skip_space(&mut self) -> Outcome {
        self.begin_field(usize::MAX);
        self.take_while(is_space).map(drop)
    }

    /// Takes as much of the word as matches, in either case, and says whether that was all.
    pub fn take_word(&mut self, word: &str) -> Outcome<bool> {
        for letter in word.bytes() {
            if !self.take_if(|byte| byte.eq_ignore_ascii_case(&letter))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Goes beyond the width for the rest of a UTF-8 character.
    pub fn finish_character(&mut self) -> Outcome {
        self.width = usize::MAX;
        while str::from_utf8(&self.field).is_err_and(|error| error.error_len().is_none())
            && self.take_if(|_| true)?
        {}
        Ok(())
    }

    fn take_sign(&mut self) -> Outcome {
        self.take_if(|byte| matches!(byte, b'+' | b'-')).map(drop)
    }

    fn take_digits(&mut self, base: u32) -> Outcome<bool> {
        self.take_while(|byte| char::from(byte).is_digit(base))
    }

    pub fn take_integer(&mut self, mut base: u32) -> Outcome {
        self.take_sign()?;
        if matches!(base, 0 | 16) && self.take_word("0")? {
            base = if self.take_word("x")? { 16 } else { base.max(8) };
        }
        self.take_digits(if base == 0 { 10 } else { base }).map(drop)
    }

    /// Says whether the field may be a number. glibc lets an exponent stay unfinished.
    pub fn take_real(&mut self) -> Outcome<bool> {
        self.take_sign()?;
        if self.take_word("n")? {
            return self.take_word("an");
        }
        if self.take_word("i")? {
            return Ok(self.take_word("nf")? && (!self.take_word("i")? || self.take_word("nity")?));
        }
        let has_zero = self.take_word("0")?;
        let is_hex = has_zero && self.take_word("x")?;
        let (base, exponent) = if is_hex { (16, "p") } else { (10, "e") };
        let mut has_digits = self.take_digits(base)? || has_zero && !is_hex;
        if self.take_word(".")? {
            has_digits |= self.take_digits(base)?;
        }
        if has_digits && self.take_word(exponent)? {
            self.take_sign()?;
            self.take_digits(10)?;
        }
        Ok(has_digits)
    }
}
