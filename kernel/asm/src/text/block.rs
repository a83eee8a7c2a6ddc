//! The lines of a file, macro or repeat, and the nesting of `.if` and `%if` among them.

use super::problem::Problem;

pub struct Block<'l, L> {
    lines: &'l [L],
    /// How many have been read.
    pub next: usize,
    pub conditions: Conditions,
}

impl<'l, L> Block<'l, L> {
    pub fn new(lines: &'l [L]) -> Self {
        Block { lines, next: 0, conditions: Conditions::default() }
    }

    /// Takes the lines up to the directive that closes the block just opened. `starts_with` says
    /// whether a line is one of some directives.
    pub fn take_body(
        &mut self,
        opens: &[&str],
        closes: &[&'static str],
        starts_with: fn(&L, &[&str]) -> bool,
    ) -> Result<&'l [L], Problem> {
        let (rest, mut depth) = (&self.lines[self.next..], 1);
        let end = rest.iter().position(|line| {
            depth += i32::from(starts_with(line, opens)) - i32::from(starts_with(line, closes));
            depth == 0
        });
        let end = end.ok_or(Problem::Unclosed(closes[0]))?;
        self.next += end + 1;
        Ok(&rest[..end])
    }
}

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
