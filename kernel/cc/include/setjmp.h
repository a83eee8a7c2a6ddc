// Jumps between functions.
#ifdef __x86_64__
typedef struct __jmp_buf_tag { long __registers[8]; int __has_mask; long __mask[16]; } jmp_buf[1];
#else
typedef struct __jmp_buf_tag { long __registers[6]; int __has_mask; long __mask[32]; } jmp_buf[1];
#endif
int setjmp(jmp_buf place);
void longjmp(jmp_buf place, int value);
#pragma extensions
int _setjmp(jmp_buf place);
void _longjmp(jmp_buf place, int value);
typedef jmp_buf sigjmp_buf;
#define sigsetjmp(place, saves_mask) setjmp(place)
#define siglongjmp longjmp
