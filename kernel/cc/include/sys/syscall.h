// libc's names for the numbers of the system calls.
#include <asm/unistd.h>
#define SYS_read __NR_read
#define SYS_write __NR_write
#define SYS_open __NR_open
#define SYS_close __NR_close
#define SYS_lseek __NR_lseek
#define SYS_mmap __NR_mmap
#define SYS_mprotect __NR_mprotect
#define SYS_munmap __NR_munmap
#define SYS_brk __NR_brk
#define SYS_writev __NR_writev
#define SYS_access __NR_access
#define SYS_dup __NR_dup
#define SYS_dup2 __NR_dup2
#define SYS_nanosleep __NR_nanosleep
#define SYS_getpid __NR_getpid
#define SYS_exit __NR_exit
#define SYS_rename __NR_rename
#define SYS_creat __NR_creat
#define SYS_unlink __NR_unlink
#define SYS_gettimeofday __NR_gettimeofday
#define SYS_getuid __NR_getuid
#define SYS_getgid __NR_getgid
#define SYS_getppid __NR_getppid
#define SYS_time __NR_time
#define SYS_exit_group __NR_exit_group
#define SYS_openat __NR_openat
