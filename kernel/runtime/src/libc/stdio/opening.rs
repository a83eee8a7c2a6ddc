//! Opening, closing, positioning and configuring streams.

use super::file::{Buffering, File};
use super::{Handle, flush_all};
use crate::call::{Call, LongLong, Outcome, Pointer};
use crate::libc::statics::Static;
use crate::libc::table::{Function, functions};
use crate::malloc::{self, Purpose};
use crate::system::{Errno, flags};

pub static FUNCTIONS: &[Function] = functions! {
    "fopen" | "fopen64" => fopen,
    "freopen" | "freopen64" => freopen,
    "fdopen" => fdopen,
    "tmpfile" | "tmpfile64" => tmpfile,
    "tmpnam" => tmpnam,
    "fclose" => fclose,
    "fflush" | "fflush_unlocked" => fflush,
    "__fpurge" => |call: &mut Call, stream: Handle| Ok(stream.file(call).map(File::discard_input)?),
    "setvbuf" => setvbuf,
    "setbuf" => |call: &mut Call, stream, buffer: Pointer| {
        setvbuf(call, stream, buffer, if buffer.is_null() { 2 } else { 0 }, 8192)
    },
    "setlinebuf" => |call: &mut Call, stream| setvbuf(call, stream, Pointer::NULL, 1, 0),
    "fseek" | "fseeko" => fseek,
    "fseeko64" => |call: &mut Call, stream, to: LongLong, whence| fseek(call, stream, to.0, whence),
    "ftell" | "ftello" => |call: &mut Call, stream: Handle| Ok(stream.tell(call)?),
    "ftello64" => |call: &mut Call, stream: Handle| Ok(LongLong(stream.tell(call)?)),
    "rewind" => |call: &mut Call, stream| clearerr(call, stream).and(fseek(call, stream, 0, 0)),
    "fgetpos" => fgetpos,
    "fsetpos" => fsetpos,
    "feof" => |call: &mut Call, stream: Handle| Ok(stream.file(call)?.at_end),
    "ferror" => |call: &mut Call, stream: Handle| Ok(stream.file(call)?.failed),
    "clearerr" => clearerr,
    "fileno" => |call: &mut Call, stream: Handle| Ok(stream.file(call)?.descriptor),
    "flockfile" | "funlockfile" => |_: &mut Call, _: Handle| Ok(()),
};

fn parse_mode(call: &mut Call, mode: Pointer) -> Outcome<u32> {
    let mode = call.string(mode)?;
    let (access, creation) = match mode.first() {
        Some(b'r') => (flags::READ_ONLY, 0),
        Some(b'w') => (flags::WRITE_ONLY, flags::CREATE | flags::TRUNCATE),
        Some(b'a') => (flags::WRITE_ONLY, flags::CREATE | flags::APPEND),
        _ => return Err(Errno::INVALID.into()),
    };
    let access = if mode.contains(&b'+') { flags::READ_WRITE } else { access };
    Ok(access | creation | if mode.contains(&b'x') { flags::EXCLUSIVE } else { 0 })
}

/// Like glibc, takes room for the `FILE` before it knows that the file will open.
fn new_stream(call: &mut Call, open: impl FnOnce(&mut Call) -> Outcome<File>) -> Outcome<Pointer> {
    let size = if call.word() == 8 { 472 } else { 316 };
    let block = malloc::allocate_for_libc(call, size, Purpose::File)?.ok_or(Errno::NO_MEMORY)?;
    let file = match open(call) {
        Ok(file) => file,
        Err(error) => return malloc::free_for_libc(call, block).and(Err(error)),
    };
    let files = &mut call.libc.streams.files;
    let number = (3..files.len()).find(|&number| files[number].is_none()).unwrap_or(files.len());
    files.resize(files.len().max(number + 1), None);
    files[number] = Some(file);
    // With no buffer in sight, the getc and putc that optimisers inline call libc every time.
    call.fill(block, 0, size)?;
    Handle(number).write_into(call, block)?;
    Ok(block)
}

fn open_file(call: &mut Call, path: Pointer, mode: Pointer) -> Outcome<File> {
    let flags = parse_mode(call, mode)?;
    if path.is_null() {
        return Err(Errno::BAD_ADDRESS.into());
    }
    let path = call.string(path)?;
    let descriptor = call.system.open(&path, flags)?;
    if flags & flags::APPEND != 0 && !flags::can_read(flags) {
        call.system.seek(descriptor, 0, 2).ok();
    }
    Ok(File::new(descriptor, flags))
}

fn fopen(call: &mut Call, path: Pointer, mode: Pointer) -> Outcome<Pointer> {
    new_stream(call, |call| open_file(call, path, mode))
}

fn fdopen(call: &mut Call, descriptor: i32, mode: Pointer) -> Outcome<Pointer> {
    let (wanted, given) = (parse_mode(call, mode)?, call.system.open_flags(descriptor)?);
    if [flags::can_read, flags::can_write].iter().any(|can| can(wanted) && !can(given)) {
        return Err(Errno::INVALID.into());
    }
    new_stream(call, |_| Ok(File::new(descriptor, wanted)))
}

fn tmpfile(call: &mut Call) -> Outcome<Pointer> {
    new_stream(call, |call| Ok(File::new(call.system.open_nameless()?, flags::READ_WRITE)))
}

fn tmpnam(call: &mut Call, buffer: Pointer) -> Outcome<Pointer> {
    let to = if buffer.is_null() { Static::TemporaryName.pointer(call.target()) } else { buffer };
    let mut name = b"/tmp/file".to_vec();
    name.extend(call.system.noise.letters());
    call.write_string(to, name).map(|()| to)
}

fn freopen(call: &mut Call, path: Pointer, mode: Pointer, file: Pointer) -> Outcome<Pointer> {
    let stream = Handle::of(call, file)?;
    if path.is_null() {
        // Only the mode would change, and programs use that for "b", which means nothing here.
        return Ok(stream.flush(call).map(|()| file)?);
    }
    let old_descriptor = stream.file(call).ok().map(|old| old.descriptor);
    close(call, stream)?.ok();
    let mut reopened = open_file(call, path, mode)?;
    if let Some(old) = old_descriptor.filter(|&old| old != reopened.descriptor) {
        call.system.duplicate_to(reopened.descriptor, old)?;
        call.system.close(std::mem::replace(&mut reopened.descriptor, old))?;
    }
    *call.libc.streams.files.get_mut(stream.0).ok_or(Errno::BAD_DESCRIPTOR)? = Some(reopened);
    Ok(file)
}

/// The inner result is the stream's own failure, after which the caller still has work to do.
fn close(call: &mut Call, stream: Handle) -> Outcome<Result<(), Errno>> {
    let flushed = stream.flush(call);
    let Some(file) = call.libc.streams.files.get_mut(stream.0).and_then(Option::take) else {
        return Ok(flushed);
    };
    malloc::free_for_libc(call, file.reserved.unwrap_or(Pointer::NULL))?;
    Ok(flushed.and(call.system.close(file.descriptor)))
}

fn fclose(call: &mut Call, file: Pointer) -> Outcome<i32> {
    let stream = Handle::of(call, file)?;
    let closed = close(call, stream)?;
    if Handle::standard(call, file).is_none() {
        malloc::free_for_libc(call, file)?;
    }
    Ok(closed.map(|()| 0)?)
}

fn fflush(call: &mut Call, file: Pointer) -> Outcome<i32> {
    if file.is_null() {
        flush_all(call)?;
    } else {
        Handle::of(call, file)?.flush(call)?;
    }
    Ok(0)
}

fn setvbuf(call: &mut Call, stream: Handle, buffer: Pointer, mode: i32, size: u64) -> Outcome<i32> {
    const LARGEST_BUFFER: u64 = 1 << 20;
    let modes = [Buffering::Full, Buffering::Line, Buffering::None];
    let buffering = *modes.get(mode as usize).ok_or(Errno::INVALID)?;
    stream.flush(call)?;
    let file = stream.file(call)?;
    file.buffering = Some(buffering);
    if buffering == Buffering::None || !buffer.is_null() {
        file.capacity = if mode == 2 { 1 } else { size.clamp(1, LARGEST_BUFFER) as usize };
        file.lent = buffer.value;
        let reserved = file.reserved.take();
        malloc::free_for_libc(call, reserved.unwrap_or(Pointer::NULL))?;
    } else if buffering == Buffering::Full {
        stream.prepare_buffer(call)?;
    }
    Ok(0)
}

fn fseek(call: &mut Call, stream: Handle, offset: i64, whence: i32) -> Outcome<i32> {
    stream.prepare_buffer(call)?;
    stream.flush(call)?;
    let descriptor = stream.file(call)?.descriptor;
    call.system.seek(descriptor, offset, whence)?;
    let file = stream.file(call)?;
    file.discard_input();
    file.at_end = false;
    Ok(0)
}

fn fgetpos(call: &mut Call, stream: Handle, position: Pointer) -> Outcome<i32> {
    let offset = stream.tell(call)?;
    call.store(position, call.word(), offset as u64).map(|()| 0)
}

fn fsetpos(call: &mut Call, stream: Handle, position: Pointer) -> Outcome<i32> {
    let offset = call.load(position, call.word())?;
    fseek(call, stream, offset as i64, 0)
}

fn clearerr(call: &mut Call, stream: Handle) -> Outcome {
    let file = stream.file(call)?;
    (file.at_end, file.failed) = (false, false);
    Ok(())
}
