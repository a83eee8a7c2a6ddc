// The wide character type.
#ifdef __x86_64__
typedef int wchar_t;
#else
typedef long wchar_t;
#endif
