//! The nesting of `.if` and `%if`.

use super::problem::Problem;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Branch {
    Taken,
    /// No branch has been taken yet.
    Waiting,
    Done,
}

/// Each open conditional, with the index of its first line.
#[derive(Default)]
pub struct Conditions(Vec<(Branch, usize)>);

impl Conditions {
    pub fn is_active(&self) -> bool {
        self.0.last().is_none_or(|&(branch, _)| branch == Branch::Taken)
    }

    /// Opens a conditional; [`Conditions::decide`] then settles its first branch.
    pub fn open(&mut self, line: usize) {
        self.0.push((if self.is_active() { Branch::Waiting } else { Branch::Done }, line));
    }

    /// Moves to the next branch, and calls `test` only if it could be the one taken.
    pub fn decide<E: From<Problem>>(
        &mut self,
        test: impl FnOnce() -> Result<bool, E>,
    ) -> Result<(), E> {
        let (branch, _) = self.0.last_mut().ok_or(Problem::NotInBlock("conditional"))?;
        if std::mem::replace(branch, Branch::Done) == Branch::Waiting {
            *branch = if test()? { Branch::Taken } else { Branch::Waiting };
        }
        Ok(())
    }

    pub fn close(&mut self) -> Result<(), Problem> {
        self.0.pop().map(drop).ok_or(Problem::NotInBlock("conditional"))
    }

    pub fn unclosed(&self) -> Option<usize> {
        self.0.last().map(|&(_, line)| line)
    }
}
