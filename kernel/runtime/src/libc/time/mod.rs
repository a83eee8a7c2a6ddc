//! `<time.h>`, on the virtual clock. The time zone is UTC.

mod calendar;
mod strftime;

use self::calendar::Time;
use super::statics::Static;
use super::table::{Function, functions};
use crate::call::{Call, Outcome, Pointer, sign_extend};
use crate::number::Real;
use crate::system::Errno;

const SECOND: u64 = 1_000_000_000;
/// Every process starts at the first moment of 2025.
const START: u64 = 1_735_689_600 * SECOND;

pub static FUNCTIONS: &[Function] = functions! {
    "time" => time,
    "clock" => |call: &mut Call| Ok(busy_time(call) / 1000),
    "clock_gettime" => clock_gettime,
    "clock_getres" => |call: &mut Call, _: i32, to| store_time(call, to, 1, 1),
    "timespec_get" => |call: &mut Call, to, base: i32| clock_gettime(call, 0, to).map(|_| base),
    "gettimeofday" => |call: &mut Call, to| store_time(call, to, now(call), 1000),
    "sleep" => |call: &mut Call, seconds: u32| sleep(call, u64::from(seconds) * SECOND),
    "usleep" => |call: &mut Call, microseconds: u32| sleep(call, u64::from(microseconds) * 1000),
    "nanosleep" => nanosleep,
    "difftime" => |_: &mut Call, a: i64, b: i64| {
        Ok(Real::Double((i128::from(a) - i128::from(b)) as f64))
    },
    "tzset" => |_: &mut Call| Ok(()),
    "mktime" | "timelocal" => |call: &mut Call, time| mktime(call, time, true),
    "timegm" => |call: &mut Call, time| mktime(call, time, false),
    "gmtime_r" => |call: &mut Call, time, to| break_down(call, time, to, "GMT"),
    "localtime_r" => |call: &mut Call, time, to| break_down(call, time, to, "UTC"),
    "gmtime" => |call: &mut Call, time| break_down(call, time, shared_time(call), "GMT"),
    "localtime" => |call: &mut Call, time| break_down(call, time, shared_time(call), "UTC"),
    "asctime_r" => asctime_r,
    "asctime" => |call: &mut Call, time| {
        asctime_r(call, time, Static::TimeText.pointer(call.target()))
    },
    "ctime_r" => ctime_r,
    "ctime" => |call: &mut Call, time| ctime_r(call, time, Static::TimeText.pointer(call.target())),
    "strftime" => strftime,
};

/// In nanoseconds: an instruction takes one.
fn busy_time(call: &Call) -> u64 {
    call.system.effort(call.machine)
}

fn now(call: &Call) -> u64 {
    (START + busy_time(call)).saturating_add(call.system.slept)
}

fn sleep(call: &mut Call, nanoseconds: u64) -> Outcome<i32> {
    call.system.slept = call.system.slept.saturating_add(nanoseconds);
    Ok(0)
}

fn nanosleep(call: &mut Call, duration: Pointer) -> Outcome<i32> {
    let word = call.word();
    let (seconds, rest) = (call.load(duration, word)?, call.load(duration.offset(word), word)?);
    if sign_extend(seconds, word) < 0 || rest >= SECOND {
        return Err(Errno::INVALID.into());
    }
    sleep(call, seconds.saturating_mul(SECOND).saturating_add(rest))
}

fn time(call: &mut Call, to: Pointer) -> Outcome<u64> {
    let seconds = now(call) / SECOND;
    if !to.is_null() {
        call.store(to, call.word(), seconds)?;
    }
    Ok(seconds)
}

/// As whole seconds, and the rest in `unit`s of nanoseconds.
fn store_time(call: &mut Call, to: Pointer, nanoseconds: u64, unit: u64) -> Outcome<i32> {
    if !to.is_null() {
        call.store(to, call.word(), nanoseconds / SECOND)?;
        call.store(to.offset(call.word()), call.word(), nanoseconds % SECOND / unit)?;
    }
    Ok(0)
}

fn clock_gettime(call: &mut Call, clock: i32, to: Pointer) -> Outcome<i32> {
    let reading = match clock {
        0 | 5 => now(call),
        1 | 4 | 6 | 7 => now(call) - START,
        2 | 3 => busy_time(call),
        _ => return Err(Errno::INVALID.into()),
    };
    store_time(call, to, reading, 1)
}

fn shared_time(call: &Call) -> Pointer {
    Static::BrokenDownTime.pointer(call.target())
}

/// Programs often set only the members that they care about, so none has to be set.
fn load_time(call: &mut Call, from: Pointer) -> Outcome<Time> {
    let bytes = call.read_any(from, 32)?;
    let member = |index: usize| i32::from_le_bytes(bytes.as_chunks().0[index]);
    Ok(Time::from_members(std::array::from_fn(member)))
}

/// After the members come `tm_isdst`, `tm_gmtoff` and `tm_zone`.
fn store_broken_down(call: &mut Call, to: Pointer, seconds: i64, zone: &str) -> Outcome {
    let members = Time::at(seconds).members().ok_or(Errno::OVERFLOW)?;
    let mut bytes: Vec<u8> = members.into_iter().flat_map(i32::to_le_bytes).collect();
    let zone_at = zone_member(call);
    bytes.resize(zone_at as usize, 0);
    call.write(to, &bytes)?;
    let name = Static::TimeZone.pointer(call.target()).offset(if zone == "GMT" { 4 } else { 0 });
    call.write_string(name, zone.into())?;
    call.store_pointer(to.offset(zone_at), name)
}

fn zone_member(call: &Call) -> u64 {
    36u64.next_multiple_of(call.word()) + call.word()
}

fn break_down(call: &mut Call, time: Pointer, to: Pointer, zone: &str) -> Outcome<Pointer> {
    let seconds = sign_extend(call.load(time, call.word())?, call.word());
    store_broken_down(call, to, seconds, zone).map(|()| to)
}

/// A local time that is said to be summer time is an hour ahead, though UTC has none.
fn mktime(call: &mut Call, time: Pointer, is_local: bool) -> Outcome<i64> {
    const HOUR: i64 = 3600;
    let summer_at = time.offset(32).value;
    let is_summer = call.machine.is_initialized(summer_at)
        && call.machine.peek_integer(summer_at, 4).is_some_and(|flag| flag as i32 > 0);
    let seconds = load_time(call, time)?.seconds() - if is_summer && is_local { HOUR } else { 0 };
    if sign_extend(seconds as u64, call.word()) != seconds {
        return Err(Errno::OVERFLOW.into());
    }
    store_broken_down(call, time, seconds, "UTC").map(|()| seconds)
}

fn asctime_r(call: &mut Call, time: Pointer, to: Pointer) -> Outcome<Pointer> {
    let text = strftime::format(b"%c\n", &load_time(call, time)?, "", usize::MAX);
    call.write_string(to, text).map(|()| to)
}

fn ctime_r(call: &mut Call, time: Pointer, to: Pointer) -> Outcome<Pointer> {
    let broken_down = break_down(call, time, shared_time(call), "UTC")?;
    asctime_r(call, broken_down, to)
}

fn strftime(
    call: &mut Call,
    to: Pointer,
    size: u64,
    format: Pointer,
    time: Pointer,
) -> Outcome<u64> {
    const MAX_LENGTH: u64 = 1 << 20;
    let zone = call.load_unchecked(time.offset(zone_member(call)).value, call.word());
    let is_gmt = zone.is_ok_and(|zone| zone == Static::TimeZone.address(call.target()) + 4);
    let (format, time) = (call.string(format)?, load_time(call, time)?);
    let room = size.min(MAX_LENGTH) as usize;
    let text = strftime::format(&format, &time, if is_gmt { "GMT" } else { "UTC" }, room);
    let length = text.len();
    if length >= room { Ok(0) } else { call.write_string(to, text).map(|()| length as u64) }
}
