//! The frames of the functions in some source files, without running them.

use inspect::layout::{FrameLayout, frame_layouts};
use serde_json::{Value, json};

use super::report;
use crate::console::Console;
use crate::options::Options;
use crate::toolchain::Inputs;

pub struct Layouts(Vec<FrameLayout>);

/// `None` when the files do not compile.
pub fn layouts(
    inputs: &Inputs,
    options: &Options,
    console: &mut dyn Console,
    colour: bool,
) -> Option<Layouts> {
    let built = inputs.compile(options, &inputs.folders());
    report(&built.diagnostics, console, colour);
    Some(Layouts(built.value?.iter().flat_map(|object| frame_layouts(object)).collect()))
}

impl Layouts {
    pub fn json(&self) -> Value {
        let function = |frame: &FrameLayout| {
            let variables = frame.variables().map(|slot| {
                json!({"name": slot.name, "type": slot.type_name, "offset": slot.offset, "size": slot.size})
            });
            json!({"name": frame.name, "variables": Value::from_iter(variables)})
        };
        json!({"functions": Value::from_iter(self.0.iter().map(function))})
    }

    pub fn text(&self, options: &Options) -> String {
        let text = |frame| diagram::layout::frame_layout(frame, &options.style()).text;
        self.0.iter().map(text).collect::<Vec<_>>().join("\n")
    }
}
