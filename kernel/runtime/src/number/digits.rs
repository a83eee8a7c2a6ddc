//! The exact decimal expansion of a binary float, and rounding it.

const LIMB: u64 = 1_000_000_000;

/// The value `0.digits * 10^point`. There are no zeros at either end, so zero has no digits.
pub(super) struct Digits {
    digits: Vec<u8>,
    pub point: i64,
}

impl Digits {
    /// Of `mantissa * 2^exponent`. Dividing by two is multiplying by five and moving the point.
    pub fn new(mantissa: u64, exponent: i32) -> Digits {
        if mantissa == 0 {
            return Digits { digits: Vec::new(), point: 1 };
        }
        let exponent = exponent + mantissa.trailing_zeros() as i32;
        let odd = mantissa >> mantissa.trailing_zeros();
        let mut limbs = Vec::with_capacity(4 + exponent.unsigned_abs() as usize / 12);
        limbs.extend([odd % LIMB, odd / LIMB % LIMB, odd / LIMB / LIMB]);
        let (base, most_at_once) = if exponent < 0 { (5u64, 13) } else { (2, 30) };
        let mut remaining = exponent.unsigned_abs();
        while remaining > 0 {
            let power = remaining.min(most_at_once);
            multiply(&mut limbs, base.pow(power));
            remaining -= power;
        }
        let mut digits = vec![0; 9 * limbs.len()];
        for (nine, mut limb) in digits.rchunks_exact_mut(9).zip(limbs) {
            for digit in nine.iter_mut().rev() {
                (*digit, limb) = ((limb % 10) as u8, limb / 10);
            }
        }
        digits.drain(..digits.iter().take_while(|&&digit| digit == 0).count());
        let mut exact = Digits { point: digits.len() as i64 + i64::from(exponent.min(0)), digits };
        exact.drop_trailing(0);
        exact
    }

    pub fn significant(&self) -> i64 {
        self.digits.len() as i64
    }

    /// Keeps the first `count` digits; a tie goes to the even neighbour.
    pub fn round(&mut self, count: i64) {
        if count >= self.significant() {
            return;
        }
        let (next, is_last) = (self.at(count), count + 1 == self.significant());
        let up = next > 5 || next == 5 && (!is_last || self.at(count - 1) % 2 == 1);
        self.digits.truncate(count.max(0) as usize);
        if !up {
            return self.drop_trailing(0);
        }
        self.drop_trailing(9);
        match self.digits.last_mut() {
            Some(last) => *last += 1,
            None => {
                self.digits.push(1);
                self.point += 1;
            }
        }
    }

    pub fn write(&self, places: std::ops::Range<i64>, text: &mut Vec<u8>) {
        text.extend(places.map(|place| b'0' + self.at(place)));
    }

    fn at(&self, place: i64) -> u8 {
        usize::try_from(place).ok().and_then(|place| self.digits.get(place).copied()).unwrap_or(0)
    }

    fn drop_trailing(&mut self, digit: u8) {
        while self.digits.pop_if(|last| *last == digit).is_some() {}
    }
}

fn multiply(limbs: &mut Vec<u64>, factor: u64) {
    let mut carry = 0;
    for limb in limbs.iter_mut() {
        let product = *limb * factor + carry;
        (*limb, carry) = (product % LIMB, product / LIMB);
    }
    while carry > 0 {
        limbs.push(carry % LIMB);
        carry /= LIMB;
    }
}
