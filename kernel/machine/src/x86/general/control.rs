//! Counted loops, `enter`, whole-register saves, the flags as data, and the CPU's own identity.

use iced_x86::{Code, Mnemonic, Register};

use super::access::{CF, DF, General, OF, Outcome, STATUS, ZF, flag_if, sign_extend, sized};

/// The flags that `popf` changes: the status flags, DF, and NT and ID, which only keep their value.
const WRITABLE_FLAGS: u64 = STATUS | DF | 1 << 14 | 1 << 21;

const PUSHA_ORDER: [Register; 8] = {
    use Register::*;
    [RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI]
};

impl General<'_, '_> {
    pub(super) fn control_instruction(&mut self) -> Outcome {
        use Mnemonic::*;
        match self.mnemonic() {
            Loop | Loope | Loopne => self.count_down(),
            Jcxz => self.jump_if(self.register(Register::CX) == 0),
            Jecxz => self.jump_if(self.register(Register::ECX) == 0),
            Jrcxz => self.jump_if(self.register(Register::RCX) == 0),
            Enter => self.enter()?,
            Pusha | Pushad => {
                let bits = self.stack_bits() / 8;
                for value in
                    PUSHA_ORDER.map(|register| self.execution.register(sized(register, bits)))
                {
                    self.push(value, bits)?;
                }
                self.execution.machine.note_all_saved();
            }
            Popa | Popad => {
                let bits = self.stack_bits() / 8;
                for register in PUSHA_ORDER.into_iter().rev() {
                    let value = self.pop(bits)?;
                    if register != Register::RSP {
                        self.execution.set_register(sized(register, bits), value);
                    }
                }
            }
            Pushf | Pushfd | Pushfq => self.push(self.flags(), self.stack_bits())?,
            Popf | Popfd | Popfq => {
                let bits = self.stack_bits();
                let flags = self.pop(bits)?.value;
                self.set_flags(WRITABLE_FLAGS & if bits == 16 { 0xffff } else { !0 }, flags);
            }
            Lahf => self.set_register(Register::AH, self.flags()),
            Sahf => self.set_flags(STATUS & !OF, self.register(Register::AH)),
            Clc => self.set_flags(CF, 0),
            Stc => self.set_flags(CF, CF),
            Cmc => self.set_flags(CF, flag_if(!self.flag(CF), CF)),
            Cld => self.set_flags(DF, 0),
            Std => self.set_flags(DF, DF),
            Salc => self.set_register(Register::AL, if self.flag(CF) { 0xff } else { 0 }),
            Xlatb => {
                let value = self.read(0)?;
                self.set_register(Register::AL, value);
            }
            Movnti => {
                let value = self.read(1)?;
                self.write(0, value)?;
            }
            Into if !self.flag(OF) => {}
            Bound => {
                let (bits, index, limits) = (self.bits(0), self.read(0)?, self.read(1)?);
                let allowed = sign_extend(limits, bits)..=sign_extend(limits >> bits, bits);
                if !allowed.contains(&sign_extend(index, bits)) {
                    return Err(self.refusal());
                }
            }
            Cpuid => {
                let leaf = [Register::EAX, Register::ECX].map(|r| self.register(r) as u32);
                let outputs = [Register::EAX, Register::EBX, Register::ECX, Register::EDX];
                for (register, value) in outputs.into_iter().zip(identity(leaf[0], leaf[1])) {
                    self.set_register(register, value.into());
                }
            }
            Rdtsc | Rdtscp => {
                self.set_register(Register::EAX, self.execution.machine.steps);
                self.set_register(Register::EDX, self.execution.machine.steps >> 32);
                if self.mnemonic() == Rdtscp {
                    self.set_register(Register::ECX, 0);
                }
            }
            Rdrand | Rdseed => {
                self.set_flags(STATUS, CF);
                self.write(0, scramble(self.execution.machine.steps))?;
            }
            Lfence | Mfence | Sfence | Clflush | Reservednop | Prefetch | Prefetchw
            | Prefetchnta | Prefetcht0 | Prefetcht1 | Prefetcht2 => {}
            _ => return Err(self.refusal()),
        }
        Ok(())
    }

    fn jump_if(&mut self, condition: bool) {
        if condition {
            self.execution.jump(self.instruction.near_branch_target());
        }
    }

    fn count_down(&mut self) {
        use Code::*;
        let counter = match self.instruction.code() {
            Loop_rel8_32_CX | Loope_rel8_32_CX | Loopne_rel8_32_CX => Register::CX,
            Loop_rel8_64_RCX | Loope_rel8_64_RCX | Loopne_rel8_64_RCX => Register::RCX,
            _ => Register::ECX,
        };
        self.set_register(counter, self.register(counter).wrapping_sub(1));
        let flag_allows = match self.mnemonic() {
            Mnemonic::Loope => self.flag(ZF),
            Mnemonic::Loopne => !self.flag(ZF),
            _ => true,
        };
        self.jump_if(self.register(counter) != 0 && flag_allows);
    }

    fn enter(&mut self) -> Outcome {
        if self.instruction.code() == Code::Enterw_imm16_imm8 {
            return Err(self.refusal());
        }
        let (room, depth, bits) = (self.read(0)?, self.read(1)? % 32, self.word_bits());
        let (stack, base) = (sized(Register::RSP, bits), sized(Register::RBP, bits));
        let outer = self.register(base);
        self.push(outer, bits)?;
        let frame = self.register(stack);
        for level in 1..depth {
            let link =
                self.load(outer.wrapping_sub(level * u64::from(bits / 8)).into(), bits / 8)?;
            self.push(link as u64, bits)?;
        }
        if depth > 0 {
            self.push(frame, bits)?;
        }
        self.set_register(base, frame);
        let top = self.register(stack);
        self.set_register(stack, top.wrapping_sub(room));
        self.execution.machine.grow_stack(&self.execution.decoded.notes, top);
        Ok(())
    }
}

/// What `cpuid` answers in eax, ebx, ecx and edx: just the features that are here.
fn identity(leaf: u32, subleaf: u32) -> [u32; 4] {
    const VENDOR: &[u8; 12] = b"StackbookCPU";
    const BRAND: &[u8; 48] = b"Stackbook emulated x86 processor\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0";
    const EXTENDED: u32 = 0x8000_0000;
    let word = |text: &[u8], index: usize| u32::from_le_bytes(text.as_chunks().0[index]);
    let bits = |numbers: &[u32]| numbers.iter().map(|number| 1 << number).sum();
    match (leaf, subleaf) {
        (0, _) => [7, word(VENDOR, 0), word(VENDOR, 2), word(VENDOR, 1)],
        // ecx: SSE3, SSSE3, cmpxchg16b, SSE4.1, SSE4.2, movbe, popcnt, rdrand.
        // edx: x87, rdtsc, cmpxchg8b, cmov, clflush, MMX, fxsave, SSE, SSE2.
        (1, _) => {
            let newer = bits(&[0, 9, 13, 19, 20, 22, 23, 30]);
            [0x0600, 0x0001_0800, newer, bits(&[0, 4, 8, 15, 19, 23, 24, 25, 26])]
        }
        // BMI1, BMI2, rdseed, ADX.
        (7, 0) => [0, bits(&[3, 8, 18, 19]), 0, 0],
        (EXTENDED, _) => [EXTENDED + 4, 0, 0, 0],
        // ecx: lahf, lzcnt, prefetchw. edx: syscall, no-execute, rdtscp, 64-bit mode.
        (0x8000_0001, _) => [0, 0, bits(&[0, 5, 8]), bits(&[11, 20, 27, 29])],
        (0x8000_0002..=0x8000_0004, _) => {
            std::array::from_fn(|index| word(BRAND, 4 * (leaf - EXTENDED - 2) as usize + index))
        }
        _ => [0; 4],
    }
}

/// Looks random, but is the same in every run.
fn scramble(seed: u64) -> u64 {
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    (0..3).fold(!seed, |state, _| (state ^ state >> 29).wrapping_mul(GOLDEN_RATIO).rotate_left(32))
}
