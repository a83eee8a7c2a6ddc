//! What the heap's picture and its text form say.

use inspect::chunks::{Chunk, Heap, List, ListEnd, ListKind, Node, Purpose, Row, State, Tally};
use inspect::wording::{count, grouped};

use crate::{Detail, Style};

/// In hexadecimal, as a size word is read; without the machine, in plain bytes.
pub(super) fn size(bytes: u64, style: &Style) -> String {
    if style.shows_machine() { format!("{bytes:#x}") } else { format!("{} B", grouped(bytes)) }
}

pub(super) fn list_name(kind: ListKind, style: &Style) -> String {
    match kind {
        ListKind::Tcache { size: bytes } => format!("tcache {}", size(bytes, style)),
        ListKind::Fastbin { size: bytes } => format!("fastbin {}", size(bytes, style)),
        ListKind::Small { size: bytes } => format!("small bin {}", size(bytes, style)),
        ListKind::Unsorted => "unsorted bin".to_owned(),
        ListKind::Large => "large bin".to_owned(),
    }
}

pub(super) fn is_doubly_linked(kind: ListKind) -> bool {
    !matches!(kind, ListKind::Tcache { .. } | ListKind::Fastbin { .. })
}

/// A node's name, and below that its address.
pub(super) fn node(node: &Node, style: &Style) -> [String; 2] {
    match node {
        _ if !style.shows_values() => Default::default(),
        Node::Folded(hidden) => [format!("{} more", grouped(*hidden as u64)), String::new()],
        Node::Chunk { letter, block } if style.shows_machine() => {
            [letter.clone(), format!("{block:#x}")]
        }
        Node::Chunk { letter, .. } if letter.is_empty() => ["…".to_owned(), String::new()],
        Node::Chunk { letter, .. } => [letter.clone(), String::new()],
    }
}

pub(super) fn list_end(list: &List, style: &Style) -> String {
    match list.end {
        _ if !style.shows_values() => String::new(),
        ListEnd::Proper if is_doubly_linked(list.kind) => "the bin".to_owned(),
        ListEnd::Proper => "NULL".to_owned(),
        ListEnd::Cycle(index) => format!("{} again", short_name(&list.nodes[index], style)),
        ListEnd::Broken(address) if style.shows_machine() => format!("{address:#x}: no chunk"),
        ListEnd::Broken(_) => "no chunk".to_owned(),
    }
}

pub(super) fn short_name(of: &Node, style: &Style) -> String {
    let [name, address] = node(of, style);
    if name.is_empty() { address } else { name }
}

pub(super) fn folded(tally: Tally) -> String {
    let chunks = count(tally.in_use + tally.free, "more chunk");
    match tally {
        Tally { free: 0, .. } => format!("{chunks} in use"),
        Tally { in_use: 0, .. } => format!("{chunks}, free"),
        Tally { free, .. } => format!("{chunks}, {} free", grouped(free)),
    }
}

/// What is written in and beside one chunk.
#[derive(Default)]
pub(super) struct Words {
    pub block_address: String,
    pub size_address: String,
    pub letter: String,
    pub contents: String,
    pub bytes: String,
    pub size_word: String,
    pub size_meaning: String,
    pub pointers: String,
    pub story: String,
}

impl Words {
    pub fn of(chunk: &Chunk, word: u64, style: &Style) -> Words {
        let block = chunk.header.block;
        let mut words = Words { letter: chunk.letter.clone(), ..Words::default() };
        if style.shows_machine() {
            words.block_address = format!("{block:#x}");
            words.size_address = format!("{:#x}", block - word);
        }
        if style.shows_names() {
            words.story = chunk.story.split(';').next().unwrap_or_default().to_owned();
            words.size_word = "size".to_owned();
        }
        if !style.shows_values() {
            return words;
        }
        words.contents = contents(chunk, style);
        words.story = story(chunk);
        words.pointers = chunk.pointers.join("; ");
        (words.size_word, words.size_meaning) = header(chunk, style);
        if style.detail == Detail::Bytes {
            let byte = |byte: &Option<u8>| byte.map_or("??".to_owned(), |it| format!("{it:02x}"));
            words.bytes = chunk.first_bytes.iter().map(byte).collect::<Vec<_>>().join(" ");
        }
        words
    }
}

fn contents(chunk: &Chunk, style: &Style) -> String {
    match chunk.state {
        State::InUse => {
            chunk.value.clone().filter(|_| style.shows_machine()).unwrap_or("in use".to_owned())
        }
        State::InUseAndFree(kind) => format!("in use, and in {}", list_name(kind, style)),
        State::Free(Some(kind)) => format!("free, in {}", list_name(kind, style)),
        State::Free(None) => "free, in no list".to_owned(),
        State::Top => "top chunk".to_owned(),
        State::ForLibc(Purpose::Tcache) => "the tcache's table".to_owned(),
        State::ForLibc(Purpose::Buffer { descriptor }) => {
            let standard = ["stdin", "stdout", "stderr"].get(descriptor as usize);
            format!("{}'s buffer", standard.unwrap_or(&"a FILE"))
        }
        State::ForLibc(Purpose::File) => "a FILE".to_owned(),
        State::ForLibc(Purpose::Sorting) => "room for qsort".to_owned(),
        State::ForLibc(Purpose::Environment) => "the environment".to_owned(),
    }
}

fn story(chunk: &Chunk) -> String {
    match chunk.state {
        State::Top => "new chunks are cut from it when no free one fits".to_owned(),
        State::ForLibc(_) => "taken by libc".to_owned(),
        State::Free(_) if chunk.story.is_empty() => {
            "left over when a larger chunk was split".to_owned()
        }
        _ if chunk.header.is_mapped() => format!("{}; a mapping of its own", chunk.story),
        _ => chunk.story.clone(),
    }
}

/// The size word, and what it means.
fn header(chunk: &Chunk, style: &Style) -> (String, String) {
    let header = chunk.header;
    let bytes = count(header.size(), "byte");
    if !style.shows_machine() {
        return (
            if header.is_damaged {
                "size overwritten".to_owned()
            } else {
                format!("size: {bytes}")
            },
            String::new(),
        );
    }
    let meaning = match header.previous_size {
        _ if header.is_damaged => "overwritten: this cannot be its size".to_owned(),
        _ if header.is_mapped() => format!("{bytes}, with M (2)"),
        Some(previous) => format!("{bytes}, no P; prev_size = {previous:#x}"),
        None => format!("{bytes}, with P (1)"),
    };
    (format!("size = {:#x}", header.size_word), meaning)
}

/// A sentence about the heap, and whether it tells of damage.
pub(super) fn headline(heap: &Heap, style: &Style) -> (String, bool) {
    if !style.shows_values() {
        return (String::new(), false);
    }
    if let Some(damage) = damage(heap, style) {
        return (damage, true);
    }
    let Tally { in_use, free, bytes } = heap.total;
    let sentence = match (heap.rows.is_empty(), in_use + free) {
        (true, _) => "There is no heap yet: the first call of malloc makes it.".to_owned(),
        (false, 0) => {
            "The program holds no chunk: what it freed has gone back into the top.".to_owned()
        }
        _ => format!(
            "{} in use and {} free, {} in all.",
            count(in_use, "chunk"),
            grouped(free),
            count(bytes, "byte")
        ),
    };
    (sentence, false)
}

fn damage(heap: &Heap, style: &Style) -> Option<String> {
    let of_list = heap.lists.iter().find_map(|list| {
        let name = list_name(list.kind, style);
        match list.end {
            ListEnd::Proper => None,
            ListEnd::Cycle(index) => {
                let circle = list.nodes[index..].iter().chain([&list.nodes[index]]);
                let circle: Vec<String> = circle.map(|node| short_name(node, style)).collect();
                Some(format!(
                    "The {name} list goes round in a circle, {}, because a block was freed twice. \
                     malloc will hand out the same block again while it is still in use.",
                    circle.join(" → ")
                ))
            }
            ListEnd::Broken(_) => Some(format!(
                "A link in the {name} list leads to no chunk: a block was \
                 written to after it was freed."
            )),
        }
    });
    let damaged = heap.rows.iter().rev().find_map(|row| match row {
        Row::Chunk(chunk) if chunk.header.is_damaged => Some(chunk),
        _ => None,
    });
    let of_chunk = damaged.map(|chunk| {
        let name = if chunk.letter.is_empty() {
            contents(chunk, style)
        } else {
            format!("chunk {}", chunk.letter)
        };
        let article = if chunk.state == State::Top { "the " } else { "" };
        format!(
            "The size word of {article}{name} has been overwritten, so malloc and free \
             cannot find where it ends."
        )
    });
    of_chunk.or(of_list)
}
