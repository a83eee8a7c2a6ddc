//! Notices that the Jupyter which started the kernel has died without shutting it down.

use std::time::Duration;

use tokio::time::sleep;

/// Never ends for a kernel that was started by hand, which may well outlive its shell.
pub async fn exit() {
    let is_from_jupyter = std::env::var_os("JPY_PARENT_PID").is_some();
    let Some(mut is_alive) = is_from_jupyter.then(watch).flatten() else {
        return std::future::pending().await;
    };
    while is_alive() {
        sleep(Duration::from_secs(1)).await;
    }
}

/// An orphan is given another parent.
#[cfg(unix)]
fn watch() -> Option<impl FnMut() -> bool> {
    use std::os::unix::process::parent_id;

    let first = parent_id();
    Some(move || parent_id() == first)
}

/// `JPY_PARENT_PID` holds a handle here, which safe Rust cannot wait on. It stays open, though, so
/// no other process can get the parent's number.
#[cfg(windows)]
fn watch() -> Option<impl FnMut() -> bool> {
    use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

    let mut system = System::new();
    let mut parent_of = move |process| {
        let only = ProcessesToUpdate::Some(&[process]);
        system.refresh_processes_specifics(only, true, ProcessRefreshKind::nothing());
        system.process(process).map(sysinfo::Process::parent)
    };
    let parent = parent_of(sysinfo::get_current_pid().ok()?)??;
    Some(move || parent_of(parent).is_some())
}
