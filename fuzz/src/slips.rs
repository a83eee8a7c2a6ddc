//! Mutations that know words, lines and JSON, so that much of what they make gets past the parsers.

use fastrand::Rng;
use serde_json::Value;

use crate::Trial;
use crate::cells::DIVIDER;

const NUMBERS: &str = "0 1 -1 2 3 7 8 31 32 63 64 127 128 255 256 4096 65536 2147483647 2147483648 \
    -2147483648 4294967295 4294967296 9223372036854775807 -9223372036854775808 0x8000000000000000 \
    18446744073709551615 0xffffffffffffffffff 0.5 1e308 1e-4950 1e 0x";
const TYPES: &str = "int,char,long,void,double,_Bool,long double,float,short,unsigned,long long,\
    int *,char[],struct {},__int128";
const NOISE: &str = "栈 é ， \0 \r \t \n \u{301} \" ' ` \\ ( ) [ ] { } * & # ## % %% $ , : ; - + / << >> \
    ~ ! ? = < > . @ /* // ... //@show\n";
const ODD_JSON: [&str; 9] =
    ["null", "true", "-1", "1e99", "18446744073709551615", "\"\"", "[]", "[[]]", "{}"];

pub struct Mutator {
    trial: Trial,
    pub seeds: Vec<Vec<u8>>,
    keywords: Vec<String>,
    mnemonics: Vec<String>,
}

impl Mutator {
    pub fn new(trial: Trial) -> Mutator {
        let mnemonics = asm::Mnemonic::values().map(|it| format!("{it:?}").to_lowercase());
        let mnemonics = mnemonics.filter(|name| !name.starts_with('v')).collect();
        Mutator { trial, seeds: trial.seeds(), keywords: trial.keywords(), mnemonics }
    }

    /// The input with one slip in it.
    pub fn slipped(&self, input: &[u8], random: &mut Rng) -> Vec<u8> {
        let donor = random.choice(&self.seeds).unwrap();
        if self.trial == Trial::Emulator {
            return with_stray_instruction(input, random);
        }
        if let Ok(mut json @ (Value::Array(_) | Value::Object(_))) = serde_json::from_slice(input) {
            self.slip_json(&mut json, &serde_json::from_slice(donor).unwrap_or_default(), random);
            return json.to_string().into_bytes();
        }
        let [text, donor] = [input, donor].map(String::from_utf8_lossy);
        // The variant stays, and so mostly does the program that commands are about.
        let kept = match text.find(DIVIDER) {
            Some(end) if self.trial == Trial::Commands && random.u8(..8) > 0 => end,
            _ => text.ceil_char_boundary(1),
        };
        let donor = match self.trial {
            Trial::Commands if random.bool() => &text,
            Trial::Commands => &donor[donor.find(DIVIDER).unwrap_or(0)..],
            _ => &donor[1..],
        };
        (text[..kept].to_owned() + &self.slipped_text(&text[kept..], donor, random)).into_bytes()
    }

    fn slipped_text(&self, text: &str, donor: &str, random: &mut Rng) -> String {
        if random.u8(..3) == 0 {
            let [lines, others] = [text, donor].map(|it| it.split_inclusive('\n').collect());
            return spliced(lines, others, random);
        }
        let [mut own, others] = [text, donor].map(pieces);
        let is_number: fn(&str) -> bool = |it| it.starts_with(char::is_numeric);
        let is_name: fn(&str) -> bool = |it| it.starts_with(char::is_alphabetic);
        let is_sign: fn(&str) -> bool = |it| it.starts_with(|it: char| it.is_ascii_punctuation());
        let is_type: fn(&str) -> bool = |it| TYPES.split(',').any(|other| other == it);
        let is_any: fn(&str) -> bool = |_| true;
        let is_x86 = matches!(self.trial, Trial::Att | Trial::Intel | Trial::Nasm);
        let (fits, choices): (_, Vec<&str>) = match random.u8(..12) {
            0 | 1 => (is_number, NUMBERS.split(' ').collect()),
            2 if is_x86 => (is_name, self.mnemonics.iter().map(String::as_str).collect()),
            2 if own.iter().any(|it| is_type(it)) => (is_type, TYPES.split(',').collect()),
            3 => (is_name, own.iter().copied().filter(|it| is_name(it)).collect()),
            4 => (is_name, others.into_iter().filter(|it| is_name(it)).collect()),
            5 => (is_number, own.iter().copied().filter(|it| is_name(it)).collect()),
            6 => (is_name, self.keywords.iter().map(String::as_str).collect()),
            7 => (is_sign, NOISE.split(' ').collect()),
            8 => (is_any, NOISE.split(' ').chain(NUMBERS.split(' ')).collect()),
            _ => return spliced(own, others, random),
        };
        let places: Vec<usize> = (0..own.len()).filter(|&at| fits(own[at])).collect();
        match random.choice(places).zip(random.choice(choices)) {
            Some((place, choice)) => own[place] = choice,
            None => return spliced(own, pieces(donor), random),
        }
        own.concat()
    }

    fn slip_json(&self, json: &mut Value, donor: &Value, random: &mut Rng) {
        let [own, others] = [&*json, donor].map(|it| pointers(it, String::new()));
        let place = random.choice(&own).unwrap();
        // What stands under the same name elsewhere is the likeliest to be understood.
        let name = |pointer: &str| pointer.replace(char::is_numeric, "");
        let alike: Vec<&String> = others.iter().filter(|it| name(it) == name(place)).collect();
        let other = random.choice(alike).or(random.choice(&others)).unwrap();
        let other = donor.pointer(other).unwrap();
        match (json.pointer_mut(place).unwrap(), random.u8(..8)) {
            (node, 0) => *node = random.choice(ODD_JSON).unwrap().parse().unwrap(),
            (Value::String(text), 1..=5) => {
                *text = self.slipped_text(text, other.as_str().unwrap_or(""), random);
            }
            (node @ Value::Number(_), 1..=5) => {
                *node = random
                    .choice(Vec::from_iter(NUMBERS.split(' ')))
                    .unwrap()
                    .parse()
                    .unwrap_or_default();
            }
            (Value::Array(items), 1..=4) => {
                let item = random.choice(other.as_array().unwrap_or(items)).cloned();
                items.insert(random.usize(..=items.len()), item.unwrap_or_default());
            }
            (Value::Array(items), 5..=6) => items.retain(|_| random.u8(..4) > 0),
            (Value::Object(members), 1..=3) => members.retain(|_, _| random.u8(..4) > 0),
            (node, _) => *node = other.clone(),
        }
    }
}

/// Words, and the characters between them one by one.
fn pieces(text: &str) -> Vec<&str> {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let halves = text.split_inclusive(|letter| !is_word(letter)).flat_map(|piece| {
        <[&str; 2]>::from(piece.split_at(piece.trim_end_matches(|it| !is_word(it)).len()))
    });
    halves.filter(|half| !half.is_empty()).collect()
}

/// A few pieces are dropped, repeated, or joined or replaced by others.
fn spliced<'a>(mut own: Vec<&'a str>, others: Vec<&'a str>, random: &mut Rng) -> String {
    let stretch = |length: usize, random: &mut Rng| {
        let (start, most) = (random.usize(..=length), 1 << random.u8(..4));
        start..length.min(start + random.usize(1..=most))
    };
    let place = stretch(own.len(), random);
    let from = if random.bool() { &own } else { &others };
    let taken = from[stretch(from.len(), random)].to_vec();
    let (place, taken) = match random.u8(..16) {
        0 => (place.clone(), own[place].repeat(1 << random.u8(1..9))),
        1..=4 => (place, Vec::new()),
        5..=9 => (place, taken),
        _ => (place.start..place.start, taken),
    };
    own.splice(place, taken);
    own.concat()
}

fn pointers(json: &Value, path: String) -> Vec<String> {
    let inner: Vec<(String, &Value)> = match json {
        Value::Array(items) => (0..).map(|index: u32| index.to_string()).zip(items).collect(),
        Value::Object(members) => members
            .iter()
            .map(|(key, it)| (key.replace('~', "~0").replace('/', "~1"), it))
            .collect(),
        _ => Vec::new(),
    };
    let below = inner.into_iter().flat_map(|(key, it)| pointers(it, format!("{path}/{key}")));
    below.chain([path.clone()]).collect()
}

/// Random bytes after a few of x86's prefixes, often as the first instruction.
fn with_stray_instruction(input: &[u8], random: &mut Rng) -> Vec<u8> {
    let prefixes = [0x67, 0x64, 0x66, 0xf2, 0xf3, 0x48, 0x0f, 0x0f].into_iter();
    let mut stray: Vec<u8> = prefixes.filter(|_| random.u8(..5) == 0).collect();
    stray.extend((0..random.u8(1..=4)).map(|_| random.u8(..)));
    let place = input.len().min(if random.bool() { 1 } else { random.usize(1..64) });
    [&input[..place], &stray, &input[place..]].concat()
}
