//! Seeded operands, many of them at the edges.

use iced_x86::MemorySize;

pub struct Random(pub u64);

impl Random {
    /// xorshift64*
    pub fn next(&mut self) -> u64 {
        self.0 ^= self.0 >> 12;
        self.0 ^= self.0 << 25;
        self.0 ^= self.0 >> 27;
        self.0.wrapping_mul(0x2545_f491_4f6c_dd1d)
    }

    pub fn below(&mut self, limit: u64) -> u64 {
        (self.next() >> 16) % limit
    }

    pub fn one_in(&mut self, count: u64) -> bool {
        self.below(count) == 0
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u64) as usize]
    }

    pub fn integer(&mut self) -> u64 {
        let near = self.below(3).wrapping_sub(1);
        match self.below(8) {
            0 => near,
            1 => self.below(70),
            2 => self.below(70).wrapping_neg(),
            3 => (1u64 << self.pick(&[7, 8, 15, 16, 31, 32, 63])).wrapping_add(near),
            4 => (u64::MAX << self.pick(&[7, 15, 31])).wrapping_add(near),
            5 => self.next() >> self.below(64),
            _ => self.next(),
        }
    }

    /// The sign, the biased exponent, and 64 bits of fraction.
    fn float_fields(&mut self, exponent_bits: u32) -> (u128, u128, u64) {
        let (top, bias) = ((1 << exponent_bits) - 1, (1 << (exponent_bits - 1)) - 1);
        let exponent = match self.below(16) {
            0 | 1 => 0,
            2 => top,
            3 => self.pick(&[1, 2, top - 1, top - 2, bias / 2, bias + bias / 2]),
            4 => self.below(top),
            5 => bias + self.pick(&[14, 15, 23, 30, 31, 52, 59, 62, 63, 64]),
            6 => {
                bias.wrapping_add_signed(self.pick(&[127, -126, -127, -150, 1023, -1023, -1075]))
                    % top
            }
            7..=9 => bias - 70 + self.below(140),
            _ => bias - 3 + self.below(8),
        };
        let fraction = match self.below(8) {
            0 | 1 => 0,
            2 => u64::MAX << self.below(16),
            3 => self.next() << self.below(64),
            4 => 1 << self.below(64),
            _ => self.next(),
        };
        (self.below(2).into(), exponent.into(), fraction)
    }

    fn ieee(&mut self, bits: u32, exponent_bits: u32) -> u128 {
        let (sign, exponent, fraction) = self.float_fields(exponent_bits);
        let fraction_bits = bits - 1 - exponent_bits;
        sign << (bits - 1)
            | exponent << fraction_bits
            | u128::from(fraction >> (64 - fraction_bits))
    }

    pub fn extended(&mut self) -> u128 {
        let (sign, exponent, fraction) = self.float_fields(15);
        let has_integer_bit = (exponent != 0) != self.one_in(60);
        sign << 79 | exponent << 64 | u128::from(has_integer_bit) << 63 | u128::from(fraction >> 1)
    }

    /// Sixteen bytes of such elements.
    pub fn vector(&mut self, element: MemorySize) -> u128 {
        let bits = 8 * element.size().clamp(1, 8) as u32;
        let is_text = self.one_in(3);
        match element {
            MemorySize::Float80 => self.extended(),
            MemorySize::Bcd => (0..18).fold(self.below(2) as u128 * 0x80, |digits, _| {
                digits << 4 | u128::from(self.below(10))
            }),
            _ => (0..128 / bits).fold(0, |vector, _| {
                let lane = match element {
                    MemorySize::Float32 => self.ieee(32, 8),
                    MemorySize::Float64 => self.ieee(64, 11),
                    _ if is_text => self.pick(&[0, 1, 1, 1, 2, 2, 2, 2, 3, 3, 0x80, 0xff]),
                    _ => self.integer().into(),
                };
                vector << bits | lane & ((1 << bits) - 1)
            }),
        }
    }
}
