//! Initializers: braces, designators and elided braces, flattened to values at offsets.

use program::types::{BitField, Length, Type, TypeId};
use rustc_hash::FxHashMap;

use super::Checker;
use super::convert::Purpose;
use crate::context::{Outcome, Reported};
use crate::lex::literal;
use crate::parse::syntax::{self, Designator, ExprKind as Written};
use crate::sources::Extent;
use crate::tree::{Expr, Initializer, Part, PartValue};

const MAX_STEPS: u64 = 2_000_000;

type Item = (Vec<Designator>, syntax::Initializer);

/// The object being initialized, or a piece of it.
#[derive(Clone, Copy)]
struct Slot {
    ty: TypeId,
    offset: u64,
    bits: Option<BitField>,
}

/// An array or record that is being filled, and its next element or member.
struct Level {
    slot: Slot,
    index: u64,
}

/// Later steps override earlier ones.
#[derive(Clone)]
enum Step {
    Set(Part),
    /// An offset and a size.
    Clear(u64, u64),
}

#[derive(Default)]
struct Plan {
    steps: Vec<Step>,
    /// The member last given a value in each union, by its offset and type.
    active_members: FxHashMap<(u64, Type), u64>,
}

impl Checker<'_> {
    /// Also returns the type, which has a length if it was an array with none.
    pub(super) fn initializer(
        &mut self,
        ty: TypeId,
        written: &syntax::Initializer,
    ) -> Outcome<(TypeId, Initializer)> {
        let (mut plan, slot) = (Plan::default(), Slot { ty, offset: 0, bits: None });
        let count = match written {
            syntax::Initializer::List(items, at) => self.braced(slot, items, *at, &mut plan)?,
            syntax::Initializer::Expr(value) if self.types.element(ty).is_none() => {
                let value = self.operand(value)?;
                return Ok((
                    ty,
                    Initializer::Value(self.convert_for(Purpose::Initialize, value, ty)?),
                ));
            }
            syntax::Initializer::Expr(syntax::Expr {
                kind: Written::CompoundLiteral(name, list),
                extent,
                ..
            }) if self.body.wants_constant => {
                let own = self.type_name(name)?;
                if !self.types.compatible_unqualified(ty, own) {
                    return self.fail(
                        *extent,
                        format!("this initializes {} with {}", self.show(ty), self.show(own)),
                    );
                }
                let both = self.types.composite(ty, own);
                return self.initializer(both, list);
            }
            syntax::Initializer::Expr(value) => {
                self.string(slot, value, &mut plan)?.ok_or_else(|| {
                    self.context.error(
                        value.extent,
                        format!("{} must be initialized with a list in braces", self.show(ty)),
                    )
                })?
            }
        };
        let mut parts = self.resolve(plan.steps);
        let ty = match self.types.get(ty) {
            Type::Array(element, Length::Unknown) => {
                self.types.array_of(element, Length::Fixed(count))
            }
            _ => ty,
        };
        let ty = self.limit_size(ty, written.extent())?;
        Ok(match parts.pop_if(|_| self.types.is_scalar(ty)) {
            Some(Part { value: PartValue::Value(value), .. }) => (ty, Initializer::Value(value)),
            _ => (ty, Initializer::Parts(parts)),
        })
    }

    /// Returns how many elements an array was given.
    fn braced(&mut self, slot: Slot, items: &[Item], at: Extent, plan: &mut Plan) -> Outcome<u64> {
        if !self.is_aggregate(slot.ty) {
            return self.braced_scalar(slot, items, at, plan).map(|()| 1);
        }
        if let [(designators, syntax::Initializer::Expr(value))] = items
            && designators.is_empty()
            && let Some(count) = self.string(slot, value, plan)?
        {
            return Ok(count);
        }
        let (mut levels, mut count) = (vec![Level { slot, index: 0 }], 0);
        let mut outcome = Ok(());
        for (designators, value) in items {
            let ranges = self.designate(designators, &mut levels, plan)?;
            let first_step = plan.steps.len();
            outcome = outcome.and(self.item_value(value, &mut levels, plan));
            for &(depth, more) in ranges.iter().rev() {
                let stride =
                    self.types.element(levels[depth].slot.ty).map_or(0, |it| self.types.size(it));
                self.repeat_steps(plan, first_step, more, stride, value.extent())?;
                levels[depth].index += more;
                let deeper = levels.iter_mut().skip(depth + 1);
                deeper.for_each(|level| level.slot.offset += more * stride);
            }
            count = count.max(levels[0].index + 1);
            levels.last_mut().ok_or(Reported)?.advance(self);
        }
        outcome.map(|()| count)
    }

    fn braced_scalar(
        &mut self,
        slot: Slot,
        items: &[Item],
        at: Extent,
        plan: &mut Plan,
    ) -> Outcome<()> {
        let [(designators, first), rest @ ..] = items else {
            return self
                .fail(at, format!("the braces for {} need a value in them", self.show(slot.ty)));
        };
        if !designators.is_empty() {
            return self
                .fail(at, format!("{} has no members or elements to name", self.show(slot.ty)));
        }
        if let Some((_, extra)) = rest.first() {
            self.excess(slot.ty, extra)?;
        }
        match first {
            syntax::Initializer::List(items, at) => self.braced_scalar(slot, items, *at, plan),
            syntax::Initializer::Expr(value) => {
                self.operand(value).and_then(|it| self.set(slot, it, plan))
            }
        }
    }

    fn excess(&mut self, ty: TypeId, written: &syntax::Initializer) -> Outcome<()> {
        if let syntax::Initializer::Expr(value) = written {
            self.unevaluated(|it| it.operand(value))?;
        }
        self.context.warn(
            written.extent(),
            format!("there is no room for this value in {}", self.show(ty)),
        );
        Ok(())
    }

    fn is_aggregate(&self, ty: TypeId) -> bool {
        matches!(self.types.get(ty), Type::Array(..) | Type::Record(_))
    }

    /// The level's next element or member, if it has one more.
    fn current(&self, level: &Level) -> Option<Slot> {
        let Level { slot: Slot { ty, offset, .. }, index } = *level;
        match self.types.get(ty) {
            Type::Array(_, Length::Fixed(count)) if index >= count => None,
            Type::Array(ty, _) => {
                Some(Slot { ty, offset: offset + index * self.types.size(ty), bits: None })
            }
            _ => {
                let member = self.types.record(ty)?.members.get(index as usize)?;
                Some(Slot { ty: member.ty, offset: offset + member.offset, bits: member.bits })
            }
        }
    }

    /// Choosing another member of a union drops what the last one was given.
    fn activate(&self, level: &Level, plan: &mut Plan) {
        let Slot { ty, offset, .. } = level.slot;
        if self.types.is_union(ty)
            && plan
                .active_members
                .insert((offset, self.types.get(ty)), level.index)
                .is_some_and(|old| old != level.index)
        {
            plan.steps.push(Step::Clear(offset, self.types.size(ty)));
        }
    }

    /// Moves to what the designators name. Returns each range's depth and further elements.
    fn designate(
        &mut self,
        designators: &[Designator],
        levels: &mut Vec<Level>,
        plan: &mut Plan,
    ) -> Outcome<Vec<(usize, u64)>> {
        let mut ranges = Vec::new();
        let mut slot = levels[0].slot;
        if !designators.is_empty() {
            levels.clear();
        }
        for designator in designators {
            let path = match designator {
                Designator::Member(name) if self.types.record(slot.ty).is_none() => {
                    return self
                        .fail(name.extent, format!("{} has no members", self.show(slot.ty)));
                }
                Designator::Member(name) => {
                    self.member_path(slot.ty, *name)?.into_iter().map(|it| it as u64).collect()
                }
                Designator::Index(first, last) => {
                    let start = self.designated_index(slot.ty, first)?;
                    let end = last
                        .as_ref()
                        .map_or(Ok(start), |last| self.designated_index(slot.ty, last))?;
                    if end < start {
                        return self.fail(first.extent, "this range of elements is empty");
                    }
                    ranges.extend((end > start).then_some((levels.len(), end - start)));
                    vec![start]
                }
            };
            for index in path {
                let level = Level { slot, index };
                self.activate(&level, plan);
                slot = self.current(&level).ok_or(Reported)?;
                levels.push(level);
            }
        }
        Ok(ranges)
    }

    fn designated_index(&mut self, array: TypeId, written: &syntax::Expr) -> Outcome<u64> {
        let index = self.integer_constant(written, "an element's index")? as u64;
        match self.types.get(array) {
            Type::Array(_, Length::Fixed(count)) if index < count => Ok(index),
            Type::Array(element, Length::Unknown)
                if index.saturating_mul(self.types.size(element).max(1)) < 1 << 40 =>
            {
                Ok(index)
            }
            _ => self.fail(written.extent, format!("{} has no such element", self.show(array))),
        }
    }

    /// Gives the value to the current piece, or without braces to the first piece of that which
    /// can take it. Leaves that piece current.
    fn item_value(
        &mut self,
        written: &syntax::Initializer,
        levels: &mut Vec<Level>,
        plan: &mut Plan,
    ) -> Outcome<()> {
        let mut checked: Option<Expr> = None;
        loop {
            let level = levels.last().ok_or(Reported)?;
            let Some(slot) = self.current(level) else {
                if levels.len() == 1 {
                    return self.excess(level.slot.ty, written);
                }
                levels.pop();
                levels.last_mut().ok_or(Reported)?.advance(self);
                continue;
            };
            self.activate(level, plan);
            let value = match written {
                syntax::Initializer::List(items, at) => {
                    if self.is_aggregate(slot.ty) {
                        plan.steps.push(Step::Clear(slot.offset, self.types.size(slot.ty)));
                    }
                    return self.braced(slot, items, *at, plan).map(drop);
                }
                syntax::Initializer::Expr(value) => value,
            };
            if self.string(slot, value, plan)?.is_some() {
                return Ok(());
            }
            let is_string = matches!(value.kind, Written::String(_));
            if !self.is_aggregate(slot.ty) || self.types.record(slot.ty).is_some() && !is_string {
                let value = checked.take().map_or_else(|| self.operand(value), Ok)?;
                if !self.is_aggregate(slot.ty)
                    || self.types.get(value.ty) == self.types.get(slot.ty)
                {
                    return self.set(slot, value, plan);
                }
                checked = Some(value);
            }
            if self.types.is_complete(slot.ty) && self.types.size(slot.ty) == 0 {
                return self.excess(slot.ty, written);
            }
            levels.push(Level { slot, index: 0 });
        }
    }

    fn set(&mut self, slot: Slot, value: Expr, plan: &mut Plan) -> Outcome<()> {
        let value = self.convert_for(Purpose::Initialize, value, slot.ty)?;
        let value = match slot.bits {
            Some(bits) => PartValue::Bits(bits, value),
            None => PartValue::Value(value),
        };
        plan.steps.push(Step::Set(Part { offset: slot.offset, value }));
        Ok(())
    }

    /// Fills an array of characters from a string literal, if that is what these are.
    fn string(
        &mut self,
        slot: Slot,
        written: &syntax::Expr,
        plan: &mut Plan,
    ) -> Outcome<Option<u64>> {
        let (Written::String(pieces), Type::Array(element, length)) =
            (&written.kind, self.types.get(slot.ty))
        else {
            return Ok(None);
        };
        let Some(kind) = self.types.integer(element) else { return Ok(None) };
        let text = literal::string(self.context, pieces, self.target);
        if kind != text.element && !(kind.is_character() && text.element.is_character()) {
            return self.fail(
                written.extent,
                format!("this string cannot initialize {}", self.show(slot.ty)),
            );
        }
        let (mut bytes, needed) = (text.bytes(self.target), text.units.len() as u64 + 1);
        if let Length::Fixed(room) = length {
            if room + 1 < needed {
                self.context.warn(
                    written.extent,
                    format!("this string is too long for {}", self.show(slot.ty)),
                );
            }
            bytes.truncate(self.types.size(slot.ty) as usize);
            plan.steps.push(Step::Clear(slot.offset, self.types.size(slot.ty)));
        }
        plan.steps.push(Step::Set(Part { offset: slot.offset, value: PartValue::Bytes(bytes) }));
        Ok(Some(needed))
    }

    /// Copies the steps from `first` on to `more` further elements. Values are evaluated once.
    fn repeat_steps(
        &mut self,
        plan: &mut Plan,
        first: usize,
        more: u64,
        stride: u64,
        at: Extent,
    ) -> Outcome<()> {
        let mut steps = plan.steps[first..].to_vec();
        let made = more.saturating_mul(steps.len().max(1) as u64);
        self.repeated_values = self.repeated_values.saturating_add(made);
        if self.repeated_values > MAX_STEPS {
            return self.fail(at, format!("ranges in initializers make over {MAX_STEPS} values"));
        }
        for (original, copy) in plan.steps[first..].iter_mut().zip(&mut steps) {
            if let (Some(original), Some(copy)) = (original.value(), copy.value())
                && !self.body.wants_constant
                && !self.is_constant(original)
            {
                (*original, *copy) = self.temporary(original.clone());
            }
        }
        for shift in (1..=more).map(|element| element * stride) {
            plan.steps.extend(steps.iter().map(|step| match step {
                Step::Set(part) => Step::Set(Part { offset: part.offset + shift, ..part.clone() }),
                Step::Clear(offset, size) => Step::Clear(offset + shift, *size),
            }));
        }
        Ok(())
    }

    /// The bits that a part covers.
    pub(super) fn covered(&self, part: &Part) -> std::ops::Range<u128> {
        let start = u128::from(part.offset) * 8;
        match &part.value {
            PartValue::Bits(bits, _) => {
                start + u128::from(bits.shift)..start + u128::from(bits.shift + bits.width)
            }
            whole => start..start + u128::from(whole.size(&self.types)) * 8,
        }
    }

    /// Puts the parts in order, without those that were overridden.
    fn resolve(&self, steps: Vec<Step>) -> Vec<Part> {
        let mut parts: Vec<Part> = Vec::with_capacity(steps.len());
        for step in steps {
            program::interrupt::poll();
            let (range, part) = match step {
                Step::Set(part) => (self.covered(&part), Some(part)),
                Step::Clear(offset, size) => {
                    (u128::from(offset) * 8..u128::from(offset + size) * 8, None)
                }
            };
            let stays_before = |old: &Part| {
                let old = self.covered(old);
                old.start < range.start || old.start == range.start && old.end > range.end
            };
            let first = if parts.last().is_none_or(stays_before) {
                parts.len()
            } else {
                parts.partition_point(stays_before)
            };
            let overridden =
                parts[first..].partition_point(|old| self.covered(old).start < range.end);
            // As in gcc, naming a piece of a struct that was given whole drops the whole.
            let is_split = |old: &Part| {
                matches!(old.value, PartValue::Value(_)) && self.covered(old).end > range.start
            };
            let split = usize::from(parts[..first].last().is_some_and(is_split));
            parts.splice(first - split..first + overridden, part);
        }
        parts
    }

    pub(super) fn reject_flexible_initializer(
        &mut self,
        ty: TypeId,
        initializer: &Initializer,
        at: Extent,
    ) -> Outcome<()> {
        if self.initialized_size(ty, initializer) > self.types.size(ty) {
            return self.fail(
                at,
                "only a global or `static` struct can have its flexible array initialized",
            );
        }
        Ok(())
    }

    /// More than the type's size when a flexible array member is given values.
    pub(super) fn initialized_size(&self, ty: TypeId, initializer: &Initializer) -> u64 {
        let last = if let Initializer::Parts(parts) = initializer { parts.last() } else { None };
        self.types.size(ty).max(last.map_or(0, |part| self.covered(part).end.div_ceil(8) as u64))
    }
}

impl Level {
    /// A union takes one value.
    fn advance(&mut self, checker: &Checker) {
        self.index =
            if checker.types.is_union(self.slot.ty) { u32::MAX.into() } else { self.index + 1 };
    }
}

impl Step {
    fn value(&mut self) -> Option<&mut Expr> {
        match self {
            Step::Set(Part {
                value: PartValue::Value(value) | PartValue::Bits(_, value), ..
            }) => Some(value),
            _ => None,
        }
    }
}
