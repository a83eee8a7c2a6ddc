// Sizes and positions in files.
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#pragma extensions
#ifdef __x86_64__
typedef long ssize_t;
#else
typedef int ssize_t;
#endif
typedef long off_t;
