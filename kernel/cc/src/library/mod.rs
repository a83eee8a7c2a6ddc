//! The standard headers. They are indexed by name once, and a declaration or macro is read only
//! when a program names it, so `#include` costs next to nothing.

mod index;

use std::ops::Range;
use std::sync::{Arc, LazyLock, OnceLock};

use program::{Source, Target};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::context::Context;
use crate::lex::{self, Token};

macro_rules! headers {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("../../include/", $name)))),*] };
}

/// When several declare a name, messages suggest the first.
const HEADERS: &[(&str, &str)] = headers![
    "built-in.h" "fallback.h" "stddef.h" "stdarg.h" "stdio.h" "stdlib.h" "string.h" "strings.h"
    "ctype.h" "math.h" "assert.h" "errno.h" "setjmp.h" "stdint.h" "inttypes.h" "stdbool.h"
    "stdalign.h" "stdnoreturn.h" "iso646.h" "limits.h" "float.h" "time.h" "unistd.h" "fcntl.h"
    "alloca.h" "malloc.h" "memory.h" "wchar.h" "wctype.h" "uchar.h" "locale.h" "tgmath.h"
    "features.h" "sys/types.h" "sys/stat.h" "sys/time.h" "sys/mman.h" "sys/param.h"
    "sys/syscall.h" "asm/unistd.h"
    "getopt.h" "byteswap.h" "endian.h" "arpa/inet.h" "netinet/in.h" "bits/getopt.h"
    "err.h" "error.h" "sys/resource.h"
    "bits/size.h" "bits/wchar.h" "bits/intn.h" "bits/time.h" "bits/offset.h" "bits/file.h"
];

/// A set of standard headers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Headers(u64);

impl Headers {
    /// The predefined macros and built-in functions.
    pub const BUILT_IN: Headers = Headers(1);
    /// What C23 made keywords, for programs that do not define those words themselves.
    pub const FALLBACK: Headers = Headers(2);
    pub const ALL: Headers = Headers(u64::MAX);

    /// The header with those that it includes.
    pub fn named(name: &str) -> Option<Headers> {
        Some(LIBRARY.headers[position(name)?].closure)
    }

    /// All but those that take over ordinary words.
    pub fn common() -> Headers {
        let rare = [
            "stdbool.h",
            "stdnoreturn.h",
            "iso646.h",
            "tgmath.h",
            "sys/param.h",
            "endian.h",
            "getopt.h",
            "err.h",
            "error.h",
            "sys/resource.h",
        ];
        Headers(!rare.into_iter().filter_map(position).map(|at| 1 << at).sum::<u64>())
    }

    pub fn holds(self, entry: &Entry) -> bool {
        self.0 >> entry.header & 1 == 1
    }
}

impl std::ops::BitOr for Headers {
    type Output = Headers;

    fn bitor(self, other: Headers) -> Headers {
        Headers(self.0 | other.0)
    }
}

fn position(name: &str) -> Option<usize> {
    HEADERS.iter().position(|&(known, _)| known == name)
}

pub fn header_names() -> impl Iterator<Item = &'static str> {
    HEADERS[2..].iter().map(|&(name, _)| name)
}

/// Whether a header declares it, but none of the common ones: `error` is mostly a program's own.
pub fn is_rarely_declared(name: &str) -> bool {
    let mut entries = entries(name, Target::default()).peekable();
    entries.peek().is_some() && !entries.any(|entry| Headers::common().holds(entry))
}

/// Why a header that gcc has is missing.
pub fn refusal(name: &str) -> Option<&'static str> {
    Some(match name {
        "pthread.h" | "threads.h" | "semaphore.h" | "omp.h" => "Stackbook does not support threads",
        "stdatomic.h" => "Stackbook does not support atomics",
        "complex.h" => "Stackbook does not support complex numbers",
        "signal.h" | "sys/signal.h" => "Stackbook does not support signals",
        "sys/wait.h" | "wait.h" | "spawn.h" => "Stackbook runs one process, and has no `fork`",
        "sys/socket.h" | "netdb.h" => "Stackbook does not support sockets",
        _ if name.ends_with("intrin.h") => "Stackbook does not support vector types or intrinsics",
        "fenv.h" => "Stackbook does not support the floating-point environment functions",
        "conio.h" | "windows.h" | "dos.h" | "graphics.h" | "io.h" | "tchar.h" | "stdafx.h" => {
            "that header is for DOS or Windows, and Stackbook is like Linux"
        }
        "iostream" | "iostream.h" | "cstdio" | "cstdlib" | "cstring" | "cmath" | "string"
        | "vector" | "algorithm" | "bits/stdc++.h" => "that is a C++ header, and this is C",
        _ => return None,
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Macro,
    Typedef,
    Tag,
    Function,
    Variable,
}

/// The `#ifdef` that an entry stands in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Condition {
    Always,
    Wide(bool),
    NoDebug(bool),
}

/// One macro or declaration.
#[derive(Debug)]
pub struct Entry {
    pub class: Class,
    /// Whether it is POSIX's or GNU's, and so a name that strict C leaves to the program.
    pub is_extension: bool,
    header: usize,
    condition: Condition,
    /// A macro's text starts at its name.
    range: Range<usize>,
}

impl Entry {
    pub fn depends_on_target(&self) -> bool {
        matches!(self.condition, Condition::Wide(_))
    }

    pub fn suits_ndebug(&self, defined: bool) -> bool {
        self.condition != Condition::NoDebug(!defined)
    }

    pub fn tokens(&self, context: &mut Context) -> Vec<Token> {
        let (name, text) = HEADERS[self.header];
        let source = LIBRARY.headers[self.header]
            .source
            .get_or_init(|| Source::new(format!("<{name}>"), text));
        let base = context.sources.add(source) + self.range.start as u32;
        lex::tokenize(context, &source.text[self.range.clone()], base)
    }

    /// The header that a program should include for it.
    pub fn header_name(&self) -> &'static str {
        let (name, _) = HEADERS[self.header];
        match name {
            "bits/size.h" | "bits/wchar.h" => "stddef.h",
            "bits/intn.h" => "stdint.h",
            "bits/time.h" => "time.h",
            "bits/file.h" => "stdio.h",
            "bits/offset.h" => "sys/types.h",
            _ => name,
        }
    }
}

struct Header {
    source: OnceLock<Arc<Source>>,
    closure: Headers,
}

struct Library {
    headers: Vec<Header>,
    entries: FxHashMap<&'static str, SmallVec<[Entry; 1]>>,
}

static LIBRARY: LazyLock<Library> = LazyLock::new(index::build);

/// What the headers say of a name on one target.
pub fn entries(name: &str, target: Target) -> impl Iterator<Item = &'static Entry> + use<> {
    let other_width = Condition::Wide(target != Target::X86_64);
    LIBRARY.entries.get(name).into_iter().flatten().filter(move |it| it.condition != other_width)
}

/// The names that some headers give, in no particular order.
pub fn names(headers: Headers) -> impl Iterator<Item = (&'static str, Class)> {
    LIBRARY.entries.iter().filter_map(move |(&name, entries)| {
        Some((name, entries.iter().find(|entry| headers.holds(entry))?.class))
    })
}

/// The functions whose calls may be worked out or replaced, unless the program defines one of them.
pub const BUILT_IN: [&str; 9] =
    ["printf", "puts", "putchar", "strcpy", "strcmp", "abs", "labs", "fabs", "fabsf"];
