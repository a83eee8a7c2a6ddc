//! The notebook's breakpoints. They are kept as written, so they apply to later runs too.

use inspect::expression::{Expression, ExpressionError};
use inspect::listing::place_name;
use inspect::travel::{Breakpoint, Traveller, function_entry, line_addresses};
use program::Image;
use runtime::Run;

use super::WalkError;
use crate::error::CellError;
use crate::session::{Latest, cell_name};

#[derive(Default)]
pub struct Breakpoints {
    written: Vec<Written>,
    /// Watches share the numbers.
    last_number: u32,
}

struct Written {
    number: u32,
    text: String,
    place: Place,
    condition: Option<String>,
}

pub(super) enum Place {
    /// With no source, of the one in which the run starts.
    Line(Option<String>, u32),
    Name(String),
    Address(String, u64),
}

impl Place {
    fn parse(text: &str) -> Option<Place> {
        let number = |text: &str| match text.trim().strip_prefix("0x") {
            Some(digits) => u64::from_str_radix(digits, 16).ok(),
            None => text.trim().parse().ok(),
        };
        if let Some(address) = text.strip_prefix('*') {
            let (name, offset) = address.split_once('+').unwrap_or((address, "0"));
            return Some(match number(address) {
                Some(address) => Place::Address(String::new(), address),
                None => Place::Address(name.trim().to_owned(), number(offset)?),
            });
        }
        if let Some((source, line)) = text.rsplit_once(':') {
            let source = source.parse().map_or_else(|_| source.to_owned(), cell_name);
            return Some(Place::Line(Some(source), line.parse().ok()?));
        }
        let is_name = !text.contains(char::is_whitespace);
        text.parse()
            .ok()
            .map(|line| Place::Line(None, line))
            .or(is_name.then(|| Place::Name(text.to_owned())))
    }

    fn addresses(&self, run: &Run) -> Vec<u64> {
        let image = run.latest().image();
        match self {
            Place::Line(source, line) => {
                let source = source.clone().or_else(|| starting_source(run)).unwrap_or_default();
                line_addresses(image, &source, *line)
            }
            Place::Name(name) => Vec::from_iter(function_entry(image, name)),
            Place::Address(name, address) if name.is_empty() => vec![*address],
            Place::Address(name, offset) => {
                Vec::from_iter(image.address_of(name).map(|it| it.wrapping_add(*offset)))
            }
        }
    }

    pub(super) fn resolve(
        &self,
        number: u32,
        condition: Option<&str>,
        run: &Run,
    ) -> Result<Vec<Breakpoint>, ExpressionError> {
        let at = |address| {
            let condition =
                condition.map(|text| Expression::parse(text, run.latest().image(), address));
            Ok(Breakpoint { number, address, condition: condition.transpose()? })
        };
        self.addresses(run).into_iter().map(at).collect()
    }
}

fn starting_source(run: &Run) -> Option<String> {
    let start = Traveller { run, interrupted: &mut || false }.start().ok()?;
    let pc = run.at(start).machine().pc();
    Some(run.latest().image().location(pc)?.source.name.clone())
}

impl Breakpoints {
    pub(super) fn new_number(&mut self) -> u32 {
        self.last_number += 1;
        self.last_number
    }

    pub(super) fn in_run(&self, run: &Run) -> Result<Vec<Breakpoint>, ExpressionError> {
        let each =
            self.written.iter().map(|it| it.place.resolve(it.number, it.condition.as_deref(), run));
        Ok(each.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
    }

    pub(super) fn set_or_list(
        &mut self,
        text: &str,
        latest: Option<&Latest>,
    ) -> Result<String, CellError> {
        if text.is_empty() {
            return Ok(self.list(latest));
        }
        let (place, condition) =
            match text.split_once(" if ").or_else(|| Some(text.split_at(text.find(" if(")? + 3))) {
                Some((place, condition)) => {
                    (place.trim_end_matches(" if").trim(), Some(condition.to_owned()))
                }
                None => (text, None),
            };
        let place = Place::parse(place).ok_or_else(|| WalkError::BadPlace(text.to_owned()))?;
        let number = self.last_number + 1;
        let found = latest
            .map(|latest| place.resolve(number, condition.as_deref(), &latest.run))
            .transpose()?;
        self.written.push(Written { number, text: text.to_owned(), place, condition });
        self.last_number = number;
        Ok(match (latest, found.as_deref()) {
            (Some(latest), Some([first, ..])) => {
                format!(
                    "Breakpoint {number} at {}.",
                    described(latest.run.latest().image(), first.address)
                )
            }
            (Some(_), _) => format!(
                "Breakpoint {number} ({text}) is at no code in the latest run; it waits for a later one."
            ),
            (None, _) => format!("Breakpoint {number} ({text}) waits for a run."),
        })
    }

    fn list(&self, latest: Option<&Latest>) -> String {
        let breakpoints = self.written.iter().map(|it| (it.number, "break", &it.text));
        let watches = latest.iter().flat_map(|latest| &latest.progress.watches);
        let mut all: Vec<_> =
            breakpoints.chain(watches.map(|it| (it.number, "watch", &it.text))).collect();
        all.sort();
        let lines: Vec<_> =
            all.iter().map(|(number, kind, text)| format!("{number}  {kind} {text}")).collect();
        if lines.is_empty() {
            "There are no breakpoints or watches.".to_owned()
        } else {
            lines.join("\n")
        }
    }

    pub(super) fn delete(
        &mut self,
        numbers: &[u32],
        latest: Option<&mut Latest>,
    ) -> Result<String, WalkError> {
        let mut none = Vec::new();
        let watches = latest.map_or(&mut none, |latest| &mut latest.progress.watches);
        let known: Vec<u32> = self
            .written
            .iter()
            .map(|it| it.number)
            .chain(watches.iter().map(|it| it.number))
            .collect();
        if let Some(&unknown) = numbers.iter().find(|number| !known.contains(number)) {
            return Err(WalkError::NoSuchTrap(unknown));
        }
        let stays = |number| !numbers.is_empty() && !numbers.contains(&number);
        self.written.retain(|it| stays(it.number));
        watches.retain(|it| stays(it.number));
        Ok(format!(
            "Deleted {}; {} left.",
            known.len() - self.written.len() - watches.len(),
            self.written.len() + watches.len()
        ))
    }
}

/// `add+10: Cell [1], line 3`
fn described(image: &Image, address: u64) -> String {
    let place = place_name(image, address).unwrap_or_else(|| format!("{address:#x}"));
    image.location(address).map_or(place.clone(), |location| format!("{place}: {location}"))
}
