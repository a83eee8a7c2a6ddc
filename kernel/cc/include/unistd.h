// System calls. Those for processes are declared so that the linker can refuse them by name.
#include <sys/types.h>
#include <bits/getopt.h>
#define STDIN_FILENO 0
#define STDOUT_FILENO 1
#define STDERR_FILENO 2
#define F_OK 0
#define X_OK 1
#define W_OK 2
#define R_OK 4
#define _SC_PAGESIZE 30
#define _SC_PAGE_SIZE 30
#pragma extensions
#ifdef __x86_64__
typedef long intptr_t;
#else
typedef int intptr_t;
#endif

extern char **environ;
ssize_t read(int descriptor, void *buffer, size_t size);
ssize_t write(int descriptor, const void *buffer, size_t size);
int close(int descriptor);
off_t lseek(int descriptor, off_t offset, int whence);
int unlink(const char *path);
int access(const char *path, int mode);
int isatty(int descriptor);
int dup(int descriptor);
int dup2(int from, int to);
int brk(void *end);
void *sbrk(intptr_t increase);
void _exit(int status);
unsigned sleep(unsigned seconds);
int usleep(unsigned microseconds);
int getpagesize(void);
long sysconf(int name);
long syscall(long number, ...);
pid_t getpid(void);
pid_t getppid(void);
pid_t fork(void);
int pipe(int ends[2]);
int execl(const char *path, const char *first, ...);
int execv(const char *path, char *const *arguments);
int execvp(const char *name, char *const *arguments);
int execve(const char *path, char *const *arguments, char *const *environment);
