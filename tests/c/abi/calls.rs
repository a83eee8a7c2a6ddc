//! A program in two halves: one calls functions with random signatures, and the other has them.
//! Each side checks every number that it is handed.

use std::fmt::Write;

use fastrand::Rng;

use super::types::{Generator, PRELUDE, Type};

const FUNCTIONS: usize = 25;

const SHARED: &str = r#"#include <stdarg.h>
int printf(const char *, ...);
#define CHECK(holds) ((holds) || printf("%s, line %d: %s\n", __func__, __LINE__, #holds))
#ifdef __i386__
#define CONVENTION(name) __attribute__((name))
#else
#define CONVENTION(name)
#endif
extern const int layouts[][2];
"#;

pub struct Halves {
    pub caller: String,
    pub callee: String,
}

/// A variable with a number in each of its scalars.
struct Value {
    name: String,
    ty: String,
    numbers: Vec<(String, String)>,
}

impl Value {
    fn new(name: String, ty: Type, random: &mut Rng) -> Value {
        let numbers = ty.scalars.iter().map(|it| (name.clone() + &it.path, it.sample(random)));
        Value { numbers: numbers.collect(), name, ty: ty.name }
    }

    fn declared(&self) -> String {
        format!("{} {}", self.ty, self.name)
    }

    fn made(&self) -> String {
        let stores = self.numbers.iter().map(|(place, number)| format!(" {place} = {number};"));
        format!("    {};{}\n", self.declared(), String::from_iter(stores))
    }

    fn checked(&self) -> String {
        let check = |(place, number): &(_, _)| format!("    CHECK({place} == {number});\n");
        self.numbers.iter().map(check).collect()
    }

    /// As it is passed where no prototype gives its type.
    fn promoted_type(&self) -> &str {
        match self.ty.as_str() {
            "float" => "double",
            "_Bool" | "enum small" => "int",
            ty if ty.ends_with("char") || ty.ends_with("short") => "int",
            ty => ty,
        }
    }
}

pub fn generate(seed: u64) -> Halves {
    let (definitions, records) = (PRELUDE.to_owned(), Vec::new());
    let mut generator = Generator { random: Rng::with_seed(seed), definitions, records };
    let (mut caller, mut callee, mut main) = (String::new(), String::new(), String::new());
    for index in 0..FUNCTIONS {
        let function = function(&mut generator, &format!("f{index}"));
        caller += &function.caller;
        callee += &function.callee;
        // An optimised caller keeps `kept` in a callee-saved register.
        writeln!(main, "    kept = kept * 3 + call_f{index}();").unwrap();
    }
    callee += "const int layouts[][2] = {\n";
    for (index, record) in generator.records.iter().enumerate() {
        writeln!(callee, "    {{sizeof({record}), _Alignof({record})}},").unwrap();
        writeln!(main, "    CHECK(layouts[{index}][0] == sizeof({record}));").unwrap();
        writeln!(main, "    CHECK(layouts[{index}][1] == _Alignof({record}));").unwrap();
    }
    let kept = (0..FUNCTIONS).fold(0u32, |kept, _| kept.wrapping_mul(3).wrapping_add(1));
    let shared = format!("{SHARED}{}", generator.definitions);
    Halves {
        caller: format!(
            "{shared}volatile unsigned one = 1;\n{caller}int main(void) {{\n    unsigned kept = 0;\n\
             {main}    CHECK(kept == {kept}u);\n    printf(\"done\\n\");\n}}\n"
        ),
        callee: format!("{shared}{callee}}};\n"),
    }
}

fn function(generator: &mut Generator, name: &str) -> Halves {
    let count = generator.pick(&[1, 2, 3, 4, 6, 9, 14]);
    let mut value = |name: String| {
        let ty = if generator.one_in(2) { generator.record(2) } else { generator.scalar() };
        Value::new(name, ty, &mut generator.random)
    };
    let result = value("result".to_owned());
    let arguments: Vec<Value> = (0..count).map(|index| value(format!("a{index}"))).collect();
    let named_count = if generator.one_in(3) { generator.random.usize(1..=count) } else { count };
    let (named, unnamed) = arguments.split_at(named_count);

    let names = Vec::from_iter(arguments.iter().map(|it| it.name.as_str())).join(", ");
    let declarations = Vec::from_iter(named.iter().map(Value::declared));
    let convention = generator.pick(&["cdecl", "cdecl", "cdecl", "stdcall", "fastcall"]);
    let convention = if unnamed.is_empty() { convention } else { "cdecl" };
    let start = format!("{} CONVENTION({convention}) {name}", result.ty);
    let (prototype, head) = if unnamed.is_empty() && generator.one_in(8) {
        (format!("{start}()"), format!("{start}({names}) {};", declarations.join("; ")))
    } else {
        let rest = if unnamed.is_empty() { "" } else { ", ..." };
        let head = format!("{start}({}{rest})", declarations.join(", "));
        (head.clone(), head)
    };

    let mut callee = format!("{head} {{\n");
    if !unnamed.is_empty() {
        writeln!(callee, "    va_list list; va_start(list, a{});", named_count - 1).unwrap();
    }
    for value in unnamed {
        let (declared, ty) = (value.declared(), value.promoted_type());
        writeln!(callee, "    {declared} = va_arg(list, {ty});").unwrap();
    }
    callee.extend(arguments.iter().map(Value::checked));
    writeln!(callee, "{}    return result;\n}}", result.made()).unwrap();

    let made = String::from_iter(arguments.iter().map(Value::made));
    let (declared, checked) = (result.declared(), result.checked());
    let caller = format!(
        "{prototype};\nunsigned call_{name}(void) {{\n{made}    unsigned kept = one;\n    \
         {declared} = {name}({names});\n{checked}    return kept;\n}}\n"
    );
    Halves { caller, callee }
}
