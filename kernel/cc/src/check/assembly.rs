//! `asm` statements.

use super::Checker;
use crate::context::Outcome;
use crate::parse::syntax;
use crate::tree::{Assembly, AssemblyOperand};

impl Checker<'_> {
    pub(super) fn assembly(&mut self, written: &syntax::Assembly) -> Outcome<Assembly> {
        let mut operands = |list: &[syntax::AssemblyOperand], are_outputs| {
            list.iter()
                .map(|it| self.assembly_operand(it, are_outputs))
                .collect::<Outcome<Vec<_>>>()
        };
        let (outputs, inputs) =
            (operands(&written.outputs, true)?, operands(&written.inputs, false)?);
        let clobbers = written.clobbers.iter().map(|it| self.string_text(it)).collect();
        let template = self.string_text(&written.template);
        // It may leave the function, or set the result itself.
        self.body.reachable = false;
        Ok(Assembly { template, extended: written.extended, outputs, inputs, clobbers })
    }

    fn assembly_operand(
        &mut self,
        written: &syntax::AssemblyOperand,
        is_output: bool,
    ) -> Outcome<AssemblyOperand> {
        let constraint = self.string_text(&written.constraint);
        if is_output != constraint.contains(['=', '+']) {
            return self.fail(
                written.constraint[0].extent,
                "an output's constraint has `=` or `+`, and an input's has neither",
            );
        }
        let mut value = self.expression(&written.value)?;
        let stays_array = constraint.contains('m') && self.types.element(value.ty).is_some();
        if is_output && !stays_array {
            self.require_modifiable(&written.value, &value)?;
        } else if !stays_array {
            value = self.value(value)?;
        }
        Ok(AssemblyOperand {
            name: written.name.map(|it| self.text(it.name).to_string()),
            constraint,
            value,
        })
    }
}
