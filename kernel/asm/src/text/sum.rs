//! An expression's value: a number plus multiples of labels and of registers.

use iced_x86::Register;
use smallvec::SmallVec;

use super::assembler::Assembler;
use super::problem::Problem;
use crate::instruction::{Label, Value, Via};

#[derive(Clone, Debug, Default)]
pub struct Sum {
    pub number: i64,
    pub labels: SmallVec<[(Label, i64); 2]>,
    pub registers: SmallVec<[Scaled; 2]>,
    pub via: Via,
    /// Uses something that is settled only later in the text.
    pub is_late: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Scaled {
    pub register: Register,
    /// Absent unless it was multiplied.
    pub scale: Option<i64>,
}

impl Sum {
    pub fn number(number: i64) -> Sum {
        Sum { number, ..Sum::default() }
    }

    pub fn label(label: Label) -> Sum {
        Sum { labels: [(label, 1)].into_iter().collect(), ..Sum::default() }
    }

    pub fn register(register: Register) -> Sum {
        Sum {
            registers: [Scaled { register, scale: None }].into_iter().collect(),
            ..Sum::default()
        }
    }

    pub fn is_number(&self) -> bool {
        self.labels.is_empty() && self.registers.is_empty()
    }

    pub fn as_register(&self) -> Option<Register> {
        match self.registers[..] {
            [Scaled { register, scale: None }] if self.number == 0 && self.labels.is_empty() => {
                Some(register)
            }
            _ => None,
        }
    }

    /// Whether the labels leave an address over, rather than cancel out.
    pub fn is_address(&self) -> bool {
        self.labels.iter().fold(0i64, |total, &(_, factor)| total.wrapping_add(factor)) != 0
    }

    pub fn plus(mut self, other: Sum) -> Sum {
        self.number = self.number.wrapping_add(other.number);
        other.labels.into_iter().for_each(|(label, factor)| self.add_label(label, factor));
        self.registers.extend(other.registers);
        self.is_late |= other.is_late;
        if other.via != Via::Direct {
            self.via = other.via;
        }
        self
    }

    pub fn times(mut self, factor: i64) -> Sum {
        self.number = self.number.wrapping_mul(factor);
        self.labels.iter_mut().for_each(|term| term.1 = term.1.wrapping_mul(factor));
        self.labels.retain(|term| term.1 != 0);
        for term in &mut self.registers {
            term.scale = Some(term.scale.unwrap_or(1).wrapping_mul(factor));
        }
        self
    }

    fn add_label(&mut self, label: Label, factor: i64) {
        match self.labels.iter_mut().find(|term| term.0 == label) {
            Some(term) => term.1 = term.1.wrapping_add(factor),
            None => self.labels.push((label, factor)),
        }
        self.labels.retain(|term| term.1 != 0);
    }

    fn as_value(&self) -> Option<Value> {
        let (label, minus) = match self.labels[..] {
            [] => (None, None),
            [(label, 1)] => (Some(label), None),
            [(minus, -1)] => (None, Some(minus)),
            [(label, 1), (minus, -1)] | [(minus, -1), (label, 1)] => (Some(label), Some(minus)),
            _ => return None,
        };
        Some(Value { label, minus, addend: self.number, via: self.via })
    }
}

impl Assembler<'_> {
    /// Replaces differences of labels by numbers. With `may_guess`, also those that only the
    /// previous pass knows.
    pub fn fold(&mut self, sum: &mut Sum, may_guess: bool) {
        let mut index = 0;
        while let Some(&(label, factor)) = sum.labels.get(index) {
            let mut opposites = sum.labels.iter().filter(|other| (other.1 < 0) != (factor < 0));
            let known = opposites.find_map(|&(other, _)| {
                let (distance, is_guess) = self.distance(other, label, may_guess)?;
                Some((other, distance, is_guess))
            });
            let Some((other, distance, is_guess)) = known else {
                index += 1;
                continue;
            };
            sum.labels.remove(index);
            sum.number = sum.number.wrapping_add(distance.wrapping_mul(factor));
            sum.is_late |= is_guess;
            sum.add_label(other, factor);
            index = 0;
        }
    }

    pub fn constant_of(&mut self, sum: &mut Sum) -> Result<i64, Problem> {
        self.fold(sum, true);
        let undefined = sum.labels.iter().find(|&&(label, _)| self.is_unknown(label));
        match undefined {
            _ if sum.is_number() => Ok(sum.number),
            _ if !sum.registers.is_empty() => Err(Problem::RegisterInExpression),
            Some(&(label, _)) => Err(Problem::Undefined(self.builder.name_of(label).to_owned())),
            None => Err(Problem::NotConstant),
        }
    }

    /// The sum as something that a field can hold.
    pub fn value_of(&mut self, sum: &mut Sum) -> Result<Value, Problem> {
        if !sum.registers.is_empty() {
            return Err(Problem::RegisterInExpression);
        }
        self.fold(sum, false);
        if sum.as_value().is_none() {
            self.fold(sum, true);
        }
        sum.as_value().ok_or(Problem::TooComplex)
    }
}
