//! Colours by role, in a light and a dark theme.
//!
//! The hues stay apart for the common kinds of colour blindness, and no colour is the only sign of
//! anything: a role is also named in words, a change has a thick outline, a mistake a dashed one.

use plotters::style::RGBColor;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Theme {
    /// Light or dark, as the page around it is.
    #[default]
    Auto,
    Light,
    Dark,
}

/// A role's class in the SVG and its colour in each theme.
#[derive(Clone, Copy)]
pub(crate) struct Paint {
    pub class: &'static str,
    pub light: u32,
    pub dark: u32,
}

macro_rules! roles {
    ($(#[$about:meta])* $name:ident {
        $($(#[$doc:meta])* $role:ident = $class:literal $light:literal $dark:literal,)*
    }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name {
            $($(#[$doc])* $role,)*
        }

        impl $name {
            pub(crate) const PAINTS: &[Paint] =
                &[$(Paint { class: $class, light: $light, dark: $dark },)*];

            /// The colour to hand to plotters. The backend turns it back into the role, so that a
            /// chart follows the theme.
            pub fn color(self) -> RGBColor {
                let [_, red, green, blue] = Self::PAINTS[self as usize].light.to_be_bytes();
                RGBColor(red, green, blue)
            }
        }
    };
}

roles! {
    /// What a box stands for.
    Fill {
        ReturnAddress = "ret" 0xffdcb8 0x5c3a17,
        SavedRegister = "sav" 0xe4daf7 0x42356a,
        Parameter = "par" 0xd3f0df 0x1b4a3a,
        Local = "loc" 0xdcecfc 0x1d3c5e,
        Temporary = "tem" 0xe8edcb 0x3b4423,
        Canary = "can" 0xf9d9ea 0x5a2747,
        Heap = "hea" 0xfff3c2 0x4a4116,
        Global = "glo" 0xd2f0f2 0x17474d,
        ReadOnly = "rod" 0xece6dc 0x423c33,
        Code = "cod" 0xe5e8ed 0x333a44,
        /// Padding, gaps and whatever is no longer in use.
        Unused = "unu" 0xf3f4f6 0x1f242b,
        /// Bytes that a finding is about.
        Mistake = "mis" 0xffd0cc 0x6b2224,
        /// The current line.
        Highlight = "hig" 0xfff0b3 0x453d18,
        Panel = "pan" 0xf8f9fb 0x1a1f26,
        /// The page itself.
        Paper = "pap" 0xffffff 0x12161b,
    }
}

roles! {
    /// The colour of text and lines.
    Ink {
        Text = "txt" 0x1c2530 0xe8ecf1,
        Muted = "mut" 0x55616e 0xaab4c0,
        /// Thin borders.
        Rule = "rul" 0xb4bec9 0x56616e,
        /// Pointers, and the running frame.
        Pointer = "ptr" 0x1560b8 0x79b8ff,
        /// The chain of saved frame pointers.
        Chain = "cha" 0x6a45b5 0xc0a6f7,
        Change = "chg" 0xb84300 0xffab66,
        Mistake = "bad" 0xb3131b 0xff9a94,
        /// The teacher's notes, and results.
        Note = "not" 0x00694d 0x62d6ac,
        /// Text on a solid shape.
        Inverse = "inv" 0xfffffe 0x12161b,
    }
}
