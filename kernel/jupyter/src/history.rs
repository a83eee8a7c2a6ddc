//! The cells run since the kernel started, which consoles recall with the arrow keys.

use std::collections::{HashSet, VecDeque};

use wildmatch::WildMatch;

use crate::protocol::{HistoryAccess, HistoryItem, HistoryReply, HistoryRequest};

/// Nothing is kept on disk, so there is only ever one session.
const SESSION: i64 = 1;
const MOST_ENTRIES: usize = 1000;

#[derive(Default)]
pub struct History {
    entries: VecDeque<Entry>,
}

struct Entry {
    count: u32,
    code: String,
    result: Option<String>,
}

impl History {
    pub fn push(&mut self, count: u32, code: &str, result: Option<String>) {
        if self.entries.len() == MOST_ENTRIES {
            self.entries.pop_front();
        }
        self.entries.push_back(Entry { count, code: code.to_owned(), result });
    }

    pub fn select(&self, request: &HistoryRequest) -> HistoryReply<'_> {
        let newest_first = self.entries.iter().rev();
        let chosen: Vec<&Entry> = match &request.access {
            HistoryAccess::Range { session: 0 | SESSION, start, stop } => {
                let counts = *start..stop.filter(|&stop| stop != 0).unwrap_or(u32::MAX);
                newest_first.filter(|entry| counts.contains(&entry.count)).collect()
            }
            HistoryAccess::Range { .. } => Vec::new(),
            HistoryAccess::Tail { n } => newest_first.take(n.unwrap_or(MOST_ENTRIES)).collect(),
            HistoryAccess::Search { pattern, unique, n } => {
                let pattern = WildMatch::new(pattern.as_deref().unwrap_or("*"));
                let mut seen = HashSet::new();
                newest_first
                    .filter(|entry| pattern.matches(&entry.code))
                    .filter(|entry| !unique || seen.insert(&entry.code))
                    .take(n.unwrap_or(MOST_ENTRIES))
                    .collect()
            }
        };
        let items =
            chosen.into_iter().rev().map(|Entry { count, code, result }| match request.output {
                true => HistoryItem::InputAndOutput(SESSION, *count, (code, result.as_deref())),
                false => HistoryItem::Input(SESSION, *count, code),
            });
        HistoryReply { history: items.collect() }
    }
}
