// The numbers of the system calls.
#ifdef __x86_64__
#define SYS_read 0
#define SYS_write 1
#define SYS_open 2
#define SYS_close 3
#define SYS_lseek 8
#define SYS_brk 12
#define SYS_getpid 39
#define SYS_exit 60
#define SYS_unlink 87
#define SYS_time 201
#define SYS_exit_group 231
#else
#define SYS_read 3
#define SYS_write 4
#define SYS_open 5
#define SYS_close 6
#define SYS_lseek 19
#define SYS_brk 45
#define SYS_getpid 20
#define SYS_exit 1
#define SYS_unlink 10
#define SYS_time 13
#define SYS_exit_group 252
#endif
