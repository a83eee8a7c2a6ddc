//! Linux's error numbers, and glibc's words for them.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Errno(pub i32);

impl Errno {
    pub const NO_SUCH_FILE: Errno = Errno(2);
    pub const BAD_DESCRIPTOR: Errno = Errno(9);
    pub const NO_MEMORY: Errno = Errno(12);
    pub const DENIED: Errno = Errno(13);
    pub const BAD_ADDRESS: Errno = Errno(14);
    pub const EXISTS: Errno = Errno(17);
    pub const NO_DEVICE: Errno = Errno(19);
    pub const IS_FOLDER: Errno = Errno(21);
    pub const INVALID: Errno = Errno(22);
    pub const TOO_MANY_OPEN: Errno = Errno(24);
    pub const NOT_TERMINAL: Errno = Errno(25);
    pub const FILE_TOO_LARGE: Errno = Errno(27);
    pub const NO_SPACE: Errno = Errno(28);
    pub const ILLEGAL_SEEK: Errno = Errno(29);
    pub const DOMAIN: Errno = Errno(33);
    pub const RANGE: Errno = Errno(34);
    pub const NAME_TOO_LONG: Errno = Errno(36);
    pub const NOT_IMPLEMENTED: Errno = Errno(38);
    pub const OVERFLOW: Errno = Errno(75);
    pub const BAD_CHARACTER: Errno = Errno(84);

    pub fn message(self) -> String {
        let known = usize::try_from(self.0).ok().and_then(|index| MESSAGES.lines().nth(index));
        known.map_or_else(|| format!("Unknown error {}", self.0), str::to_owned)
    }

    /// Where the message would start if all lay end to end, the unknown one last.
    pub fn message_offset(self) -> u64 {
        MESSAGES.lines().take(self.0 as u32 as usize).map(|message| message.len() as u64 + 1).sum()
    }
}

/// What `strerror` gives for 0, 1, 2 and so on.
const MESSAGES: &str = include_str!("errno.txt");
