//! The code that makes a frame and takes it down.

use asm::{Builder, Memory};
use iced_x86::Mnemonic::{Add, Lea, Leave, Mov, Pop, Push, Ret, Sub};
use program::Mark;

use super::body::Body;
use super::frame::Frame;
use super::register::{BP, SP};

pub fn prologue(builder: &mut Builder, body: &Body, frame: &Frame) {
    let (bp, sp) = (BP.part(body.word), SP.part(body.word));
    builder.op1(Push, bp);
    builder.op2(Mov, bp, sp);
    for register in &frame.saved {
        builder.op1(Push, register.part(body.word));
    }
    match frame.subtracted {
        0 => {}
        // This one has a shorter encoding as an addition.
        128 => builder.op2(Add, sp, -128),
        bytes => builder.op2(Sub, sp, i64::from(bytes)),
    }
}

pub fn epilogue(builder: &mut Builder, body: &Body, frame: &Frame) {
    let word = body.word;
    let (bp, sp) = (BP.part(word), SP.part(word));
    let below_saved = Memory::at(bp, -i64::from(word) * frame.saved.len() as i64);
    match frame.saved[..] {
        [] if frame.subtracted > 0 || body.moves_stack => builder.op0(Leave),
        [only] => {
            builder.mark(Mark::Copy);
            builder.op2(Mov, only.part(word), below_saved);
            builder.op0(Leave);
        }
        _ => {
            if body.moves_stack {
                builder.op2(Lea, sp, below_saved);
            } else if frame.subtracted > 0 {
                builder.op2(Add, sp, i64::from(frame.subtracted));
            }
            for register in frame.saved.iter().rev() {
                builder.op1(Pop, register.part(word));
            }
            builder.op1(Pop, bp);
        }
    }
    match body.popped {
        0 => builder.op0(Ret),
        bytes => builder.op1(Ret, i64::from(bytes)),
    }
}
