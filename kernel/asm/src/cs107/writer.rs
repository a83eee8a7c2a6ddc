//! CS107 instructions into a [`Builder`].

use program::Location;
use program::cs107::{Constant, Encoded, Instruction};
use program::object::SectionKind;

use crate::{Builder, Label, Value};

/// Keeps the constant pool until the code is complete.
#[derive(Default)]
pub struct Writer {
    pool: Vec<(Label, Encoded<Value>, Option<Location>)>,
}

impl Writer {
    pub fn emit(&mut self, builder: &mut Builder, instruction: Instruction<Value>) {
        let encoded = instruction.encode();
        if encoded.constants.is_empty() {
            return builder.bytes(&encoded.word.to_le_bytes());
        }
        let (here, entry) = (builder.here(), builder.label());
        builder.field(4, Value::difference(entry, here).plus(1));
        self.pool.push((entry, encoded, builder.location()));
    }

    /// Ends `.text` with the pool. The zero before it stops code that runs off its end.
    pub fn finish(self, builder: &mut Builder) {
        builder.section(SectionKind::Text);
        builder.align(4);
        builder.zeros(4);
        for (entry, Encoded { word, constants }, location) in self.pool {
            // The linker blames the line of the word that it cannot fill.
            if let Some(location) = location {
                builder.line(location, false);
            }
            builder.bind(entry);
            builder.bytes(&word.to_le_bytes());
            for constant in constants {
                match constant {
                    Constant::Bits(bits) => builder.bytes(&bits.to_le_bytes()),
                    Constant::Address(address) => builder.field(4, address),
                }
            }
        }
    }
}
