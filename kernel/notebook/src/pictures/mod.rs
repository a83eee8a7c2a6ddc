//! Stack diagrams of a run: at a step, of a finding, and where the source's comments ask.

mod anchor;
mod marked;
mod visited;

use diagram::Figure;
use diagram::stack::Caption;
use inspect::moment::{self, NoteRequest, Request, Trail};
use inspect::travel::Interrupted;
use inspect::wording::{count, grouped};
use machine::Detail;
use program::{Image, Syntax};
use runtime::{Ending, Run};

use crate::cell::markers::{Note, Show};
use crate::options::Options;
use crate::outcome::{Explained, fault};
pub use anchor::Anchor;
use marked::Found;
pub use marked::reached;
pub use visited::Visited;

/// Which moment to draw, and what to say of it.
#[derive(Clone, Default)]
pub struct Shot {
    pub step: u64,
    /// Changes are counted from here; without it only the last is shown.
    pub since: Option<u64>,
    /// With no headline, what happened is narrated.
    pub caption: Caption,
    pub marks: Vec<std::ops::Range<u64>>,
    pub notes: Vec<Note>,
}

#[derive(Clone, Copy)]
pub struct Camera<'a> {
    pub run: &'a Run,
    pub options: &'a Options,
    /// What the live process's earlier cells left on the stack.
    pub earlier: Option<&'a Trail>,
}

/// The syntax that was chosen, or else that of the user's newest assembly.
pub fn syntax_for(image: &Image, options: &Options) -> Syntax {
    options.chosen_syntax().or(image.assembly_syntax()).unwrap_or_default()
}

impl Shot {
    /// The moment that follows a run unasked.
    pub fn automatic(run: &Run) -> Shot {
        if let Some(fault) = fault(run) {
            return Shot::of_finding(run, &Explained::new(run, fault));
        }
        let step = moment::automatic(run);
        let is_end = step == run.last_step();
        let headline = match run.ending() {
            Some(Ending::Abort(abort)) => format!("The program aborts: {abort}"),
            Some(Ending::Limit(limit)) => format!("Stopped: {limit}."),
            None => "Interrupted here.".to_owned(),
            Some(Ending::Returned) if is_end => String::new(),
            _ if run.latest().machine().deepest_call().is_some_and(|it| step <= it.return_step) => {
                "The deepest call, just before it returns.".to_owned()
            }
            _ => "Just before the program exits.".to_owned(),
        };
        let alarming = matches!(run.ending(), Some(Ending::Abort(_)));
        Shot {
            step,
            since: (is_end && run.ending() == Some(&Ending::Returned)).then(|| run.first_step()),
            caption: Caption { headline, alarming, ..Caption::default() },
            ..Shot::default()
        }
    }

    /// A stray write is drawn just after it, so that the damage shows; all else just before.
    pub fn of_finding(run: &Run, explained: &Explained) -> Shot {
        let Explained { finding, explanation } = explained;
        let is_done = matches!(&finding.detail, Detail::Access(access) if access.write)
            && finding.step < run.last_step();
        let note =
            |(name, text): &(String, &str)| Note { subject: name.clone(), text: text.to_string() };
        let place = explained.line().map(|line| format!(", line {line}")).unwrap_or_default();
        Shot {
            step: finding.step + u64::from(is_done),
            since: Some(finding.step),
            caption: Caption {
                title: format!("{}{place}", finding.kind.name()),
                headline: format!("{}\n{}", explanation.what, explanation.fix),
                alarming: true,
                ..Caption::default()
            },
            marks: explanation.marks.clone(),
            notes: explanation.registers.iter().map(note).collect(),
        }
    }

    /// The inner error says why the comment's moment never came.
    pub fn of_comment(
        visited: &Visited,
        show: &Show,
        anchor: Option<Anchor>,
        interrupted: &mut dyn FnMut() -> bool,
    ) -> Result<Result<Shot, String>, Interrupted> {
        let line = show.location.line;
        let Some(anchor) = anchor else {
            return Ok(Err(format!("The @show on line {line} has no code beside it.")));
        };
        Ok(match marked::find(visited, show, anchor, interrupted)? {
            Found::Steps(steps) => Ok(Shot {
                step: steps.end,
                since: (!steps.is_empty()).then_some(steps.start),
                caption: Caption { title: show.caption.clone(), ..Caption::default() },
                marks: Vec::new(),
                notes: show.notes.clone(),
            }),
            Found::Passes(0) => Err(format!("The run never reached the @show on line {line}.")),
            Found::Passes(passes) => Err(format!(
                "The @show on line {line} asks for pass {}, but the line was reached {}.",
                show.pass,
                count(passes, "time")
            )),
        })
    }
}

impl Camera<'_> {
    pub fn request(&self) -> Request {
        let style = self.options.style();
        Request {
            detail: style.detail,
            limits: style.limits,
            syntax: syntax_for(self.run.latest().image(), self.options),
            earlier: self.earlier.cloned(),
            ..Request::default()
        }
    }

    pub fn stack(&self, shot: &Shot) -> Figure {
        if shot.caption.alarming && !self.options.style().shows_values() {
            // On a worksheet, what goes wrong is the question.
            return self.stack(&Shot { step: shot.step, ..Shot::default() });
        }
        let note = |note: &Note| NoteRequest {
            subject: note.subject.clone(),
            text: note.text.clone(),
            is_mistake: shot.caption.alarming,
        };
        let request = Request {
            since: shot.since,
            marks: shot.marks.clone(),
            notes: shot.notes.iter().map(note).collect(),
            ..self.request()
        };
        let look = moment::look(self.run, shot.step, &request);
        let mut caption = shot.caption.clone();
        if let Some(before) =
            look.before.filter(|_| caption.headline.is_empty() && shot.since.is_some())
        {
            let is_one_step = before.step() + 1 == shot.step;
            let narrate =
                if is_one_step { inspect::narration::step } else { inspect::narration::stretch };
            caption.headline =
                narrate(before.machine(), look.now.machine(), &look.moment, request.detail);
        }
        caption.progress = self.progress(shot.step);
        caption.has_steps_to_come = shot.step < self.run.last_step();
        diagram::stack::figure(look.moment, caption, &self.options.style())
    }

    /// `step 9 of 14`
    pub fn progress(&self, step: u64) -> String {
        format!("step {} of {}", grouped(step - self.run.first_step()), grouped(self.run.steps()))
    }
}
