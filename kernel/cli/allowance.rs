//! Ends a process of the grader that takes too much time or memory.

use std::time::Duration;
use std::{process, thread};

/// Room for the guest's 1 GiB of heap, with what the checks and the run's history keep of it.
const MOST_MEMORY: u64 = 4 << 30;
/// The status of a process that has run out of time.
pub const OVERDUE: i32 = 124;

pub fn enforce(time: Duration) {
    cap_memory();
    thread::spawn(move || {
        thread::sleep(time);
        process::exit(OVERDUE);
    });
}

#[cfg(target_os = "linux")]
fn cap_memory() {
    // These fail where the limit is lower already.
    for (resource, most) in [(rlimit::Resource::DATA, MOST_MEMORY), (rlimit::Resource::CORE, 0)] {
        resource.set(most, most).ok();
    }
}

/// macOS does not count mapped memory against that limit, and Windows has none, so the process
/// watches its own size.
#[cfg(not(target_os = "linux"))]
fn cap_memory() {
    use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

    let mut system = System::new();
    let mut size = move || {
        let us = sysinfo::get_current_pid().ok()?;
        let memory = ProcessRefreshKind::nothing().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[us]), false, memory);
        system.process(us).map(sysinfo::Process::memory)
    };
    thread::spawn(move || {
        while size().is_none_or(|bytes| bytes <= MOST_MEMORY) {
            thread::sleep(Duration::from_millis(100));
        }
        process::exit(1);
    });
}
