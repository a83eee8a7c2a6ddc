//! What a running cell needs from whoever shows it.

pub use program::interrupt::Flag as InterruptFlag;

use crate::output::Output;
use crate::walk::debugger::Debugger;

pub trait Frontend {
    /// Outputs come in order, and are never held back past a prompt.
    fn output(&mut self, output: Output);

    /// Comes before the output that shows it, for those who want it in other forms.
    fn figure(&mut self, _figure: &diagram::Figure) {}

    /// Asks the user for a line of the program's input.
    fn input(&mut self) -> Input;

    /// Polled every few milliseconds while a cell works.
    fn interrupted(&mut self) -> bool;

    /// The same news, for the compilers and the drawing, which cannot reach the front end.
    fn interrupt_flag(&self) -> InterruptFlag {
        InterruptFlag::default()
    }

    /// While a graphical debugger is attached.
    fn debugger(&mut self) -> Option<&mut dyn Debugger> {
        None
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    /// Without its newline. The session gives Ctrl-D and `^D` their meaning.
    Line(String),
    /// Nobody is there to ask, which the program sees as the end of its input.
    Unavailable,
    Interrupted,
}
