//! The options that every view obeys.

pub use inspect::{Detail, Limits};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Style {
    pub detail: Detail,
    pub high: High,
    pub blank: Blank,
    pub limits: Limits,
}

/// Where high addresses are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum High {
    #[default]
    Top,
    Bottom,
}

/// What a worksheet leaves for the student. What is left out must be absent from the scene, the
/// description and the text form alike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Blank {
    #[default]
    Off,
    /// Values, and whatever would give them away: arrows, old values, narration.
    Values,
    /// Names, types and the colours of roles too.
    All,
}

impl Style {
    pub fn shows_values(&self) -> bool {
        self.blank == Blank::Off
    }

    pub fn shows_names(&self) -> bool {
        self.blank != Blank::All
    }

    /// Whether addresses, registers and assembly are shown.
    pub fn shows_machine(&self) -> bool {
        self.detail != Detail::Simple
    }

    /// For a page's corner.
    pub fn direction(&self) -> &'static str {
        match self.high {
            High::Top => "high addresses on top",
            High::Bottom => "high addresses at the bottom",
        }
    }

    /// Puts things listed from high addresses to low in the order they are drawn.
    pub fn top_down<T>(&self, mut high_to_low: Vec<T>) -> Vec<T> {
        if self.high == High::Bottom {
            high_to_low.reverse();
        }
        high_to_low
    }
}
