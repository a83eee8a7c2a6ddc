// A stream, of the size that glibc gives it.
#ifdef __x86_64__
typedef struct _IO_FILE { long __state[27]; } FILE;
#else
typedef struct _IO_FILE { long __state[37]; } FILE;
#endif
