//! Random C types, small enough that many of them travel in registers.

use std::fmt::Write;

use fastrand::Rng;

/// Each with the bits that hold a value on both targets.
const INTEGERS: [(&str, u32); 12] = [
    ("_Bool", 1),
    ("char", 8),
    ("signed char", 8),
    ("unsigned char", 8),
    ("short", 16),
    ("unsigned short", 16),
    ("int", 32),
    ("unsigned", 32),
    ("long", 32),
    ("long long", 64),
    ("unsigned long long", 64),
    ("enum small", 8),
];
const OTHERS: [&str; 6] = ["float", "float", "double", "double", "long double", "char *"];

pub const PRELUDE: &str = "enum __attribute__((packed)) small { MOST = 255 };\n";

#[derive(Clone)]
pub struct Type {
    pub name: String,
    pub scalars: Vec<Scalar>,
}

/// One of the numbers in a value.
#[derive(Clone)]
pub struct Scalar {
    /// What follows the value's name to reach it, such as `.m1[0]`.
    pub path: String,
    ty: &'static str,
    width: Option<u32>,
}

impl Scalar {
    /// A constant that it holds exactly.
    pub fn sample(&self, random: &mut Rng) -> String {
        let number = random.i64(..);
        let text = match (self.ty, self.width) {
            ("_Bool", _) => (number & 1).to_string(),
            ("float" | "double" | "long double", _) => format!("{}.25", number % 100_000),
            ("unsigned char" | "unsigned short" | "unsigned" | "enum small", Some(width))
            | ("unsigned long long", Some(width)) => format!("{}u", number as u64 >> (64 - width)),
            (_, Some(width)) => (number >> (64 - width)).to_string(),
            (_, None) => number.to_string(),
        };
        format!("({}){text}", self.ty)
    }
}

pub struct Generator {
    pub random: Rng,
    /// The C that defines every type given out so far.
    pub definitions: String,
    pub records: Vec<String>,
}

impl Generator {
    pub fn one_in(&mut self, count: u32) -> bool {
        self.random.u32(..count) == 0
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    pub fn scalar(&mut self) -> Type {
        let ty = if self.one_in(2) { self.pick(&INTEGERS).0 } else { self.pick(&OTHERS) };
        Type { name: ty.to_owned(), scalars: vec![Scalar { path: String::new(), ty, width: None }] }
    }

    pub fn record(&mut self, depth: u32) -> Type {
        let is_union = self.one_in(5);
        let (mut body, mut parts) = (String::new(), Vec::new());
        for index in 0..self.pick(&[0, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 4, 6]) {
            let (declaration, scalars) = self.member(&format!("m{index}"), depth);
            write!(body, "{declaration}{}; ", self.attribute(16)).unwrap();
            parts.push(scalars);
        }
        // C leaves a record of nothing but padding undefined.
        if !body.is_empty() && parts.iter().all(Vec::is_empty) {
            body += "char last; ";
            parts.push(vec![Scalar { path: ".last".to_owned(), ty: "char", width: None }]);
        }
        if is_union {
            self.random.shuffle(&mut parts);
            parts.truncate(1);
        }
        let keyword = if is_union { "union" } else { "struct" };
        let name = format!("{keyword} r{}", self.records.len());
        let mut definition = format!("{name} {{ {body}}}{};\n", self.attribute(8));
        if self.one_in(12) {
            let most = self.pick(&[1, 2, 4, 8]);
            definition = format!("#pragma pack({most})\n{definition}#pragma pack()\n");
        }
        self.definitions += &definition;
        self.records.push(name.clone());
        Type { name, scalars: parts.concat() }
    }

    fn member(&mut self, name: &str, depth: u32) -> (String, Vec<Scalar>) {
        if self.one_in(5) {
            let (ty, bits) = self.pick(&INTEGERS);
            let width = self.random.u32(1..=bits);
            let scalar = Scalar { path: format!(".{name}"), ty, width: Some(width) };
            return match self.random.u32(..6) {
                0 => (format!("{ty} : 0"), Vec::new()),
                1 => (format!("{ty} : {width}"), Vec::new()),
                _ => (format!("{ty} {name} : {width}"), vec![scalar]),
            };
        }
        let ty = if depth > 0 && self.one_in(5) { self.record(depth - 1) } else { self.scalar() };
        let within = |prefix: String| {
            let moved = move |it: &Scalar| Scalar { path: prefix.clone() + &it.path, ..*it };
            ty.scalars.iter().map(moved)
        };
        if self.one_in(6) {
            let length = self.pick(&[0, 1, 2, 2, 3, 3, 5]);
            let elements = (0..length).flat_map(|index| within(format!(".{name}[{index}]")));
            return (format!("{} {name}[{length}]", ty.name), elements.collect());
        }
        if self.one_in(30) {
            let (alias, align) = (self.definitions.len(), self.pick(&[1, 2, 8, 16, 32]));
            let attribute = format!("__attribute__((aligned({align})))");
            writeln!(self.definitions, "typedef {} t{alias} {attribute};", ty.name).unwrap();
            return (format!("t{alias} {name}"), within(format!(".{name}")).collect());
        }
        (format!("{} {name}", ty.name), within(format!(".{name}")).collect())
    }

    fn attribute(&mut self, rarity: u32) -> String {
        let mut text = String::new();
        if self.one_in(rarity) {
            text += " __attribute__((packed))";
        }
        if self.one_in(rarity) {
            write!(text, " __attribute__((aligned({})))", self.pick(&[2, 4, 8, 16, 16, 32, 64]))
                .unwrap();
        }
        text
    }
}
