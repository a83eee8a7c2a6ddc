//! Types written as C writes them.

use super::{Length, Qualifiers, Signature, Type, TypeId, Types};

impl Types {
    /// `char *`, `int [3]`, `int (*)(int, int)`, `struct node`, `size_t`.
    pub fn display(&self, ty: TypeId) -> String {
        self.declaration(ty, "")
    }

    /// `char *name`, `int (*name)(int, int)`.
    pub fn declaration(&self, mut ty: TypeId, name: &str) -> String {
        let mut declarator = name.to_owned();
        loop {
            let mut qualifiers = ty.qualifiers();
            let tagged =
                |keyword: &str, tag: Option<&str>| format!("{keyword} {}", tag.unwrap_or("{...}"));
            let base = match (&self.entries[ty.index()].alias, self.get(ty)) {
                (Some((name, meaning)), _) => {
                    qualifiers = qualifiers.without(meaning.qualifiers());
                    name.to_string()
                }
                (_, Type::Error) => "?".to_owned(),
                (_, Type::Void) => "void".to_owned(),
                (_, Type::Integer(kind)) => kind.name().to_owned(),
                (_, Type::Float(kind)) => kind.name().to_owned(),
                (_, Type::Record(id)) => {
                    let record = &self.records[id.0 as usize];
                    tagged(record.kind.keyword(), record.tag.as_deref())
                }
                (_, Type::Enum(id)) => tagged("enum", self.enums[id.0 as usize].tag.as_deref()),
                (_, Type::Pointer(pointee)) => {
                    declarator = format!("*{}", join(qualifiers, &[&declarator]));
                    ty = pointee;
                    continue;
                }
                (_, Type::Array(element, length)) => {
                    declarator = format!("{}[{}]", bind(declarator), self.length_text(length));
                    ty = element;
                    continue;
                }
                (_, Type::Function(id)) => {
                    let signature = &self.signatures[id.0 as usize];
                    declarator = format!("{}({})", bind(declarator), self.parameters(signature));
                    ty = signature.result;
                    continue;
                }
            };
            return join(qualifiers, &[&base, &declarator]);
        }
    }

    fn length_text(&self, length: Length) -> String {
        match length {
            Length::Fixed(count) => count.to_string(),
            Length::Unknown => String::new(),
            Length::Variable(id) => self.lengths[id.0 as usize].to_string(),
        }
    }

    fn parameters(&self, signature: &Signature) -> String {
        let mut written: Vec<String> =
            signature.parameters.iter().map(|&it| self.display(it)).collect();
        if signature.variadic {
            written.push("...".to_owned());
        }
        if written.is_empty() && signature.prototyped { "void".into() } else { written.join(", ") }
    }
}

/// `[]` and `()` bind tighter than `*`.
fn bind(declarator: String) -> String {
    if declarator.starts_with('*') { format!("({declarator})") } else { declarator }
}

fn join(qualifiers: Qualifiers, rest: &[&str]) -> String {
    let mut words: Vec<&str> = qualifiers.words().collect();
    words.extend(rest.iter().filter(|word| !word.is_empty()));
    words.join(" ")
}
