// The signed integers of exact width.
typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
#ifdef __x86_64__
typedef long int64_t;
#else
typedef long long int64_t;
#endif
