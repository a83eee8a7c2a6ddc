//! What glibc has and Stackbook leaves out, each with its reason.

/// A name that ends in `*` stands for all that start so.
const REFUSED: &[(&str, &str)] = &[
    (
        "it runs one process, and starts no others",
        "fork vfork clone execl execle execlp execv execve execvp posix_spawn* wait waitpid waitid \
         wait3 wait4 popen pclose pipe pipe2 mkfifo daemon setsid shm_* shmget shmat shmdt shmctl \
         msgget msgsnd msgrcv msgctl semget semop semctl",
    ),
    (
        "it has no signals",
        "signal __sysv_signal sigaction sigprocmask sigsuspend sigpending sigwait sigemptyset \
         sigfillset sigaddset sigdelset sigismember sigaltstack raise kill killpg alarm pause \
         setitimer",
    ),
    (
        "it has no network",
        "socket socketpair bind listen accept accept4 connect send sendto sendmsg recv recvfrom \
         recvmsg setsockopt getsockopt shutdown getaddrinfo freeaddrinfo getnameinfo \
         gethostbyname inet_* select poll epoll_*",
    ),
    ("it has no threads", "pthread_* thrd_* mtx_* cnd_* tss_* sem_* call_once __tls_get_addr"),
    (
        "programs can open files by name, but see no folders, owners or links",
        "opendir readdir closedir scandir mkdir rmdir chdir getcwd realpath chmod \
         chown link symlink readlink glob",
    ),
    ("its terminal reads whole lines, and has no settings", "tcgetattr tcsetattr ioctl"),
    (
        "it has no complex numbers",
        "cabs* carg* cimag* creal* conj* cexp* clog* cpow* csqrt* __mulsc3 __muldc3 __mulxc3 \
         __divsc3 __divdc3 __divxc3",
    ),
    ("it loads no shared libraries", "dlopen dlsym dlclose dlerror"),
    (
        "it is outside the part of libc that Stackbook has",
        "open_memstream regcomp regexec regerror regfree getcontext setcontext \
         makecontext swapcontext backtrace backtrace_symbols getopt_long_only strptime wcsftime wctype \
         iswctype wctrans towctrans mbsrtowcs wcsrtombs getrusage times fcntl fesetround fegetround \
         feclearexcept fetestexcept mallinfo mallinfo2 pread pwrite readv truncate ftruncate \
         strerror_r strverscmp ecvt fcvt gcvt getw putw hcreate hsearch tsearch lfind lsearch \
         initstate erand48 wcwidth wcscasecmp fwide ungetwc getlogin getpass gethostname uname \
         setrlimit",
    ),
];

pub(super) fn reason(name: &str) -> Option<String> {
    let matches = |pattern: &str| match pattern.strip_suffix('*') {
        Some(start) => name.starts_with(start),
        None => name == pattern,
    };
    let (why, _) = REFUSED.iter().find(|(_, names)| names.split(' ').any(matches))?;
    Some(format!("Stackbook does not support `{name}`: {why}"))
}
