//! Opening, closing, positioning and configuring streams.

use super::backing::{Backing, Window};
use super::file::{Buffering, File};
use super::{EOF, Handle, flush_all};
use crate::call::{Call, LongLong, Outcome, Pointer};
use crate::libc::statics::Static;
use crate::libc::table::{Function, functions};
use crate::malloc::{self, Purpose};
use crate::system::{Errno, Whence, flags};

pub static FUNCTIONS: &[Function] = functions! {
    "fopen" | "fopen64" => fopen,
    "freopen" | "freopen64" => freopen,
    "fdopen" => fdopen,
    "fmemopen" => fmemopen,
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
    "ftell" | "ftello" => |call: &mut Call, stream: Handle| stream.tell(call),
    "ftello64" => |call: &mut Call, stream: Handle| Ok(LongLong(stream.tell(call)?)),
    "rewind" => |call: &mut Call, stream| {
        clearerr(call, stream).and(fseek(call, stream, 0, Whence::Start))
    },
    "fgetpos" => fgetpos,
    "fsetpos" => fsetpos,
    "feof" => |call: &mut Call, stream: Handle| Ok(stream.file(call)?.at_end),
    "ferror" => |call: &mut Call, stream: Handle| Ok(stream.file(call)?.failed),
    "clearerr" => clearerr,
    "fileno" => |call: &mut Call, stream: Handle| {
        Ok(stream.file(call)?.backing.descriptor().ok_or(Errno::BAD_DESCRIPTOR)?)
    },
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
        call.system.seek(descriptor, 0, Whence::End).ok();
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

fn fmemopen(call: &mut Call, buffer: Pointer, size: u64, mode: Pointer) -> Outcome<Pointer> {
    let flags = parse_mode(call, mode)?;
    let (is_own, appends) = (buffer.is_null(), flags & flags::APPEND != 0);
    let start = if is_own { malloc::calloc(call, size, 1)? } else { buffer };
    let length = match flags & flags::TRUNCATE {
        0 if appends => call.length::<1>(start, size)?,
        0 => size,
        _ if flags::can_read(flags) && size > 0 => call.store(start, 1, 0).map(|()| 0)?,
        _ => 0,
    };
    let position = if appends { length } else { 0 };
    let backing = Backing::Memory(Window { start, size, length, position, appends, is_own });
    new_stream(call, |_| Ok(File { backing, ..File::new(-1, flags) }))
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
        return stream.flush(call).map(|()| file);
    }
    let old_descriptor = stream.file(call).ok().and_then(|old| old.backing.descriptor());
    stream.flush(call).ok();
    // The path may be the stream's own, such as /dev/stdout, so it is opened first.
    let opened = open_file(call, path, mode);
    let closed = close(call, stream);
    call.recover(closed)?;
    let mut reopened = opened?;
    if let Some((old, new)) = old_descriptor.zip(reopened.backing.descriptor())
        && old != new
    {
        call.system.duplicate_to(new, old)?;
        call.system.close(new)?;
        reopened.backing = Backing::Descriptor(old);
    }
    *call.libc.streams.files.get_mut(stream.0).ok_or(Errno::BAD_DESCRIPTOR)? = Some(reopened);
    Ok(file)
}

/// The stream is closed even if its last bytes cannot be written.
fn close(call: &mut Call, stream: Handle) -> Outcome {
    let flushed = stream.flush(call);
    let Some(file) = call.libc.streams.files.get_mut(stream.0).and_then(Option::take) else {
        return flushed;
    };
    malloc::free_for_libc(call, file.reserved.unwrap_or(Pointer::NULL))?;
    match file.backing {
        Backing::Descriptor(descriptor) => call.system.close(descriptor)?,
        Backing::Memory(Window { start, is_own: true, .. }) => malloc::free(call, start)?,
        Backing::Memory(_) => {}
    }
    flushed
}

fn fclose(call: &mut Call, file: Pointer) -> Outcome<i32> {
    let stream = Handle::of(call, file)?;
    let closed = close(call, stream);
    let closed = call.recover(closed)?;
    if Handle::standard(call, file).is_none() {
        malloc::free_for_libc(call, file)?;
    }
    Ok(closed.map_or(EOF, |()| 0))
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

fn fseek(call: &mut Call, stream: Handle, offset: i64, whence: Whence) -> Outcome<i32> {
    stream.prepare_buffer(call)?;
    stream.flush(call)?;
    stream.seek_backing(call, offset, whence)?;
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
    fseek(call, stream, offset as i64, Whence::Start)
}

fn clearerr(call: &mut Call, stream: Handle) -> Outcome {
    let file = stream.file(call)?;
    (file.at_end, file.failed) = (false, false);
    Ok(())
}
