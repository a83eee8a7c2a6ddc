//! Everything that one instruction can read or change, laid out as `harness.c` has it.

pub const CODE: u64 = 0x1000_0000;
pub const DATA: u64 = 0x2000_0000;
pub const DATA_SIZE: usize = 768;

/// Places in the `fxsave` area.
pub const STATUS_WORD: usize = 2;
pub const TAGS: usize = 4;
pub const MXCSR: usize = 24;
pub const ST0: usize = 32;
pub const XMM0: usize = 160;

#[derive(Clone)]
pub struct State {
    pub fxsave: [u8; 512],
    pub data: [u8; DATA_SIZE],
    pub code: [u8; 16],
    pub registers: [u64; 16],
    pub pc: u64,
    pub flags: u64,
    /// 0 if the instruction did not fault.
    pub signal: u64,
}

pub fn get(bytes: &[u8], at: usize, size: usize) -> u128 {
    bytes[at..at + size].iter().rfold(0, |value, &byte| value << 8 | u128::from(byte))
}

pub fn put(bytes: &mut [u8], at: usize, size: usize, value: u128) {
    bytes[at..at + size].copy_from_slice(&value.to_le_bytes()[..size]);
}

impl State {
    pub const SIZE: usize = 512 + DATA_SIZE + 16 + 19 * 8;

    pub fn append_to(&self, bytes: &mut Vec<u8>) {
        bytes.extend_from_slice(&[&self.fxsave[..], &self.data, &self.code].concat());
        for word in self.registers.iter().chain([&self.pc, &self.flags, &self.signal]) {
            bytes.extend_from_slice(&word.to_le_bytes());
        }
    }

    pub fn from_bytes(bytes: &[u8]) -> State {
        let (fxsave, rest) = bytes.split_first_chunk().unwrap();
        let (data, rest) = rest.split_first_chunk().unwrap();
        let (code, rest) = rest.split_first_chunk().unwrap();
        let word = |index: usize| u64::from_le_bytes(rest.as_chunks().0[index]);
        State {
            fxsave: *fxsave,
            data: *data,
            code: *code,
            registers: std::array::from_fn(word),
            pc: word(16),
            flags: word(17),
            signal: word(18),
        }
    }
}
