//! All that a run has written, in little more room than its bytes.

use std::ops::Range;

use crate::system::Stream;

#[derive(Default)]
pub struct Record {
    bytes: Vec<u8>,
    /// Where the output goes over to the other stream. It starts on stdout.
    turns: Vec<u32>,
}

fn stream_after(turns: usize) -> Stream {
    [Stream::Stdout, Stream::Stderr][turns % 2]
}

impl Record {
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn append(&mut self, stream: Stream, bytes: &[u8]) {
        if stream != stream_after(self.turns.len()) {
            self.turns.push(self.bytes.len() as u32);
        }
        self.bytes.extend_from_slice(bytes);
    }

    pub fn pieces(&self, within: Range<usize>) -> impl Iterator<Item = (Stream, &[u8])> {
        let (mut start, end) = (within.start, within.end.min(self.bytes.len()));
        let mut turns = self.turns.partition_point(|&turn| turn as usize <= start);
        std::iter::from_fn(move || {
            let next = self.turns.get(turns).map_or(end, |&turn| end.min(turn as usize));
            let piece = (start < end).then(|| (stream_after(turns), &self.bytes[start..next]));
            (start, turns) = (next, turns + 1);
            piece
        })
    }
}
