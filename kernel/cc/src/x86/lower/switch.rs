//! Choosing a `switch`'s case: by a table where the cases are dense, else by halving.

use asm::Label;

use super::Lowering;
use super::value::{Class, Value};
use crate::tree::{BinaryOp, Case, Comparison, Expr, LabelId};
use crate::x86::body::Table;
use crate::x86::code::{Anchor, Form, Memory};

/// gcc's bounds for a table: at least this many cases, and at most this many entries a case.
const FEWEST_IN_TABLE: usize = 5;
const ENTRIES_PER_CASE: u64 = 8;

#[derive(Clone, Copy)]
struct Choice {
    value: Value,
    class: Class,
    default: Label,
}

impl Lowering<'_, '_> {
    pub(super) fn dispatch(
        &mut self,
        value: &Expr,
        cases: &[Case],
        default: Option<LabelId>,
        end: Label,
    ) {
        let default = default.map_or(end, |label| self.source_label(label));
        let choice = Choice { class: self.class(value.ty), value: self.value(value), default };
        let labels = cases.iter().map(|case| self.source_label(case.label));
        let targets = std::iter::once(default).chain(labels).collect();
        self.pseudo(Form::Fork(self.body.tables.len() as u32), &[]);
        self.body.tables.push(Table { label: None, targets });
        let mut cases = cases.to_vec();
        let sign_flip = if choice.class.is_signed() { 0 } else { i64::MIN };
        cases.retain(|case| case.low ^ sign_flip <= case.high ^ sign_flip);
        cases.sort_by_key(|case| case.low ^ sign_flip);
        self.choose(choice, &cases);
    }

    fn choose(&mut self, choice: Choice, cases: &[Case]) {
        match cases {
            [first, .., last]
                if cases.len() >= FEWEST_IN_TABLE
                    && (last.high.wrapping_sub(first.low) as u64)
                        < ENTRIES_PER_CASE * cases.len() as u64 =>
            {
                self.jump_by_table(choice, cases, first.low, last.high);
            }
            [] | [_] | [_, _] => {
                cases.iter().for_each(|case| self.try_case(choice, case));
                self.jump(choice.default);
            }
            _ => {
                let (lower, upper) = cases.split_at(cases.len() / 2);
                let above = self.label();
                self.try_case(choice, &upper[0]);
                self.jump_when(choice, Comparison::Greater, upper[0].high, above);
                self.choose(choice, lower);
                self.bind(above);
                self.choose(choice, &upper[1..]);
            }
        }
    }

    fn try_case(&mut self, choice: Choice, case: &Case) {
        let label = self.source_label(case.label);
        if case.low == case.high {
            return self.jump_when(choice, Comparison::Equal, case.low, label);
        }
        let span = case.high.wrapping_sub(case.low);
        let rebased = self.rebased(choice, case.low);
        self.jump_when(rebased, Comparison::LessOrEqual, span, label);
    }

    /// The value less `low`, as an unsigned number.
    fn rebased(&mut self, choice: Choice, low: i64) -> Choice {
        let class = self.integer_class(choice.class.size(), false);
        let value = self.wrapping(BinaryOp::Subtract, choice.value, Value::Constant(low), class);
        Choice { value, class, ..choice }
    }

    fn jump_when(&mut self, choice: Choice, comparison: Comparison, bound: i64, target: Label) {
        let flags = self.compare(
            comparison,
            choice.value,
            Value::Constant(choice.class.wrap(bound)),
            choice.class,
        );
        self.jump_on(flags, target);
    }

    fn jump_by_table(&mut self, choice: Choice, cases: &[Case], low: i64, high: i64) {
        let word = self.word;
        // Two spare entries cost less than a subtraction.
        let low = if (0..3).contains(&low) { 0 } else { low };
        let mut targets = vec![choice.default; high.wrapping_sub(low) as usize + 1];
        for case in cases {
            let range = case.low.wrapping_sub(low) as usize..=case.high.wrapping_sub(low) as usize;
            targets[range].fill(self.source_label(case.label));
        }
        let rebased = self.rebased(choice, low);
        self.jump_when(rebased, Comparison::Greater, high.wrapping_sub(low), choice.default);
        let index = self.convert(rebased.value, rebased.class, self.word_class());
        let (index, label) = (Some(self.register(index, word)), self.label());
        let entry = Memory { index, scale: word, ..Memory::anchored(Anchor::Label(label)) };
        let target = self.copy_of(word, entry.sized(word));
        self.pseudo(Form::Dispatch(self.body.tables.len() as u32), &[target.sized(word)]);
        self.body.tables.push(Table { label: Some(label), targets });
    }
}
