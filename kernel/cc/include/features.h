// The C library that Stackbook follows.
#define __GLIBC__ 2
#define __GLIBC_MINOR__ 36
#ifdef __x86_64__
#define __WORDSIZE 64
#else
#define __WORDSIZE 32
#endif
