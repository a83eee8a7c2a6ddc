//! What a debugger may ask of a paused cell.

use inspect::backtrace::levels;
use inspect::expression::{ExpressionError, Operand, globals, register_names};
use inspect::value::{Activation, Shape, Typed};
use machine::Machine;
use program::Location;
use runtime::Process;

use crate::output::Bundle;
use crate::pictures::{Camera, Shot};
use crate::presenter::Presenter;
use crate::walk::inquiry::Inquiry;

const MOST_FRAMES: usize = 200;
const MOST_CHILDREN: usize = 500;
/// The debugger can render only a variable, so the diagram poses as one.
const DIAGRAM: &str = "stack diagram";

pub struct Debuggee<'a> {
    camera: Camera<'a>,
    process: &'a Process,
    /// The previous stop, from which the diagram counts changes.
    since: Option<u64>,
    expandable: Vec<Expandable<'a>>,
}

pub struct StackFrame {
    /// 0 is the innermost.
    pub index: usize,
    pub name: String,
    pub location: Location,
}

pub struct Variable {
    pub name: String,
    pub value: String,
    /// To pass to [`Debuggee::variables`] during this stop; 0 when there is nothing inside.
    pub reference: usize,
}

#[derive(Clone)]
enum Expandable<'a> {
    Locals(usize),
    Globals(usize),
    Registers(usize),
    Parts(Typed<'a>),
    Target(Typed<'a>),
}

impl<'a> Debuggee<'a> {
    pub(super) fn new(
        camera: Camera<'a>,
        process: &'a Process,
        since: Option<u64>,
    ) -> Debuggee<'a> {
        Debuggee { camera, process, since, expandable: Vec::new() }
    }

    /// Those of the user's code, innermost first.
    pub fn frames(&self) -> Vec<StackFrame> {
        let frame = |index| {
            let activation = self.activation(index);
            Some(StackFrame {
                index,
                name: activation.name(),
                location: activation.location()?.clone(),
            })
        };
        (0..levels(self.machine()).len()).filter_map(frame).take(MOST_FRAMES).collect()
    }

    /// The first is the one that opens.
    pub fn scopes(&mut self, frame: usize) -> Vec<Variable> {
        let mut scopes = vec![
            ("Locals", Expandable::Locals(frame)),
            ("Globals", Expandable::Globals(frame)),
            ("Registers", Expandable::Registers(frame)),
        ];
        match self.activation(frame).function() {
            None => scopes.rotate_right(1),
            // A cell's own variables outlive it, and so are globals.
            Some(function)
                if function.name == cc::LOOSE_FUNCTION
                    && self.activation(frame).variables().is_empty() =>
            {
                scopes.swap(0, 1)
            }
            Some(_) => {}
        }
        let variable = |(name, scope): (&str, _)| Variable {
            name: name.to_owned(),
            value: String::new(),
            reference: self.refer(scope),
        };
        scopes.into_iter().map(variable).collect()
    }

    pub fn variables(&mut self, reference: usize) -> Vec<Variable> {
        let Some(expandable) = self.expandable.get(reference.wrapping_sub(1)).cloned() else {
            return Vec::new();
        };
        let is_scope = !matches!(expandable, Expandable::Parts(_) | Expandable::Target(_));
        let mut variables = match expandable {
            Expandable::Locals(frame) => {
                let locals = self.activation(frame).variables().into_iter().rev();
                let mut listed =
                    self.listed(locals.map(|local| (local.variable.name.clone(), local.value)));
                listed.reverse();
                listed
            }
            Expandable::Globals(frame) => self.globals(frame),
            Expandable::Registers(frame) => self.registers(frame),
            Expandable::Parts(whole) => self.listed(whole.children()),
            Expandable::Target(target) => self.listed([("*".to_owned(), target)].into_iter()),
        };
        variables.extend(is_scope.then(|| Variable {
            name: DIAGRAM.into(),
            value: "render to see".into(),
            reference: 0,
        }));
        variables
    }

    pub fn evaluate(&self, expression: &str, frame: usize) -> Result<String, ExpressionError> {
        let inquiry = Inquiry::at(self.camera.run, self.process.clone(), frame);
        inquiry.shown(expression.trim().trim_end_matches(';'))
    }

    pub fn diagram(&self) -> Bundle {
        let step = self.process.step();
        let figure = self.camera.stack(&Shot { step, since: self.since, ..Shot::default() });
        Presenter::forms(&figure)
    }

    pub(super) fn globals(&mut self, frame: usize) -> Vec<Variable> {
        let globals = globals(self.machine().image(), self.activation(frame).pc);
        self.listed(globals.map(|(name, value)| (name.to_owned(), value)))
    }

    fn registers(&self, frame: usize) -> Vec<Variable> {
        let inquiry = Inquiry::at(self.camera.run, self.process.clone(), frame);
        let machine = inquiry.machine();
        let register = |name: String| {
            let bits =
                inquiry.with_value(&format!("${name}"), |value, _| value.whole(machine)).ok()?;
            let (value, meaning) =
                inspect::moment::register_words(machine, bits as u64, machine.target().word());
            Some(Variable {
                name,
                value: format!("{value}  {meaning}").trim().to_owned(),
                reference: 0,
            })
        };
        register_names(machine.target()).into_iter().filter_map(register).collect()
    }

    /// Of several with one name, the first hides the others.
    fn listed(&mut self, named: impl Iterator<Item = (String, Typed<'a>)>) -> Vec<Variable> {
        let mut variables: Vec<Variable> = Vec::new();
        for (name, value) in named {
            if variables.len() == MOST_CHILDREN {
                variables.push(Variable {
                    name: "…".into(),
                    value: "evaluate the rest".into(),
                    reference: 0,
                });
                break;
            }
            if !variables.iter().any(|known| known.name == name) {
                let reference = self.inside(&value).map_or(0, |inside| self.refer(inside));
                variables.push(Variable { name, value: value.line(self.machine()), reference });
            }
        }
        variables
    }

    fn inside(&self, value: &Typed<'a>) -> Option<Expandable<'a>> {
        if !matches!(value.shape(), Shape::Scalar) {
            return Some(Expandable::Parts(value.clone()));
        }
        let Ok(Operand::Pointer(target)) = Operand::Object(value.clone()).value(self.machine())
        else {
            return None;
        };
        let is_there = target.size() > 0 && self.machine().peek(target.address, &mut [0]);
        is_there.then(|| match target.shape() {
            Shape::Scalar => Expandable::Target(target),
            _ => Expandable::Parts(target),
        })
    }

    fn refer(&mut self, expandable: Expandable<'a>) -> usize {
        self.expandable.push(expandable);
        self.expandable.len()
    }

    fn machine(&self) -> &'a Machine {
        self.process.machine()
    }

    fn activation(&self, frame: usize) -> Activation<'a> {
        Activation::at_level(self.machine(), self.machine().calls().len().saturating_sub(frame))
    }
}
