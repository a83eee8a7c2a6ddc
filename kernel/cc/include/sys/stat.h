// The kinds, sizes and permissions of files.
#include <sys/types.h>
#define S_IRWXU 0700
#define S_IRUSR 0400
#define S_IWUSR 0200
#define S_IXUSR 0100
#define S_IRWXG 070
#define S_IRGRP 040
#define S_IWGRP 020
#define S_IXGRP 010
#define S_IRWXO 07
#define S_IROTH 04
#define S_IWOTH 02
#define S_IXOTH 01
#define S_IFMT 0170000
#define S_IFREG 0100000
#define S_IFDIR 040000
#define S_IFCHR 020000
#define S_ISREG(mode) (((mode) & 0170000) == 0100000)
#define S_ISDIR(mode) (((mode) & 0170000) == 040000)
#define S_ISCHR(mode) (((mode) & 0170000) == 020000)
#pragma extensions
#ifdef __x86_64__
struct stat { long __before[3]; mode_t st_mode; int __between[5]; off_t st_size; long __after[11]; };
#else
struct stat { long __before[4]; mode_t st_mode; int __between[6]; off_t st_size; long __after[10]; };
#endif
int stat(const char *path, struct stat *status);
int fstat(int descriptor, struct stat *status);
