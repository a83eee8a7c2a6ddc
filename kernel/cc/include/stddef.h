// Common definitions.
#include <bits/size.h>
#include <bits/wchar.h>
#ifdef __x86_64__
typedef long ptrdiff_t;
#else
typedef int ptrdiff_t;
#endif
#ifdef __x86_64__
typedef struct { long long __integer; long double __floating; } max_align_t;
#else
typedef struct { _Alignas(16) char __bytes[48]; } max_align_t;
#endif
#define offsetof(type, member) __builtin_offsetof(type, member)
