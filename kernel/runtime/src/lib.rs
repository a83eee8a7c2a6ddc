//! A process around the machine: start-up, libc, system calls, files and history.
