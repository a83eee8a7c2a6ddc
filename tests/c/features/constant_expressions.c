// Literals, the types of expressions, and what the compiler works out for itself.
#include <assert.h>
#include <float.h>
#include <limits.h>
#include <stddef.h>
#include <string.h>
#define IS(value, type) _Static_assert(_Generic((value), type: 1, default: 0), #value)

IS(2147483647, int); IS(0x80000000, unsigned); IS(1u, unsigned); IS(1lu, unsigned long);
IS(1LL, long long); IS(0xffffffffffffffffll, unsigned long long); IS(017777777777, int);
IS('a', int); IS(u'a', unsigned short); IS(U'a', unsigned); IS(L'a', wchar_t); IS(u8"a", char *);
IS(1.f, float); IS(.1L, long double); IS(0x1p1, double); IS(1 ? 1 : 1.f, float);
IS((char)1 + (char)1, int); IS(1u + 1LL, long long); IS(1 << 1LL, int); IS(-(_Bool)1, int);
IS(sizeof 1, size_t); IS((char *)0 - (char *)0, ptrdiff_t); IS((const int)1, int); IS(!1.0, int);
IS(1 ? (int *)0 : (void *)0, int *); IS(1 ? (int *)0 : (void *)1, void *);
IS(1 ? (const int *)0 : (volatile int *)0, const volatile int *);

enum small { FIRST, TENTH = 9, NEXT, LETTER = 'a' } small;
enum negative { BELOW = -1 } negative;
enum wide { HUGE = 1LL << 40 };
enum __attribute__((packed)) tiny { TINY = 200 };
IS(FIRST, int); IS(small + 0, unsigned); IS(negative + 0, int);
_Static_assert(NEXT == 10 && sizeof(enum wide) == 8 && sizeof HUGE == 8 && sizeof(enum tiny) == 1, "");

struct bits { unsigned three : 3, whole : 32; long long five : 5; _Bool flag : 1; enum small e : 4; } bits;
IS(+bits.three, int); IS(+bits.whole, unsigned); IS(+bits.five, int); IS(+(bits.three = 1), int);
IS(+(0, bits.three), int); IS(+(unsigned)bits.three, unsigned); IS(bits.three++ + 0, int);
IS(1 ? bits.three : bits.three, int);

struct outer { char c; struct { short s; int a[4]; } inner[2]; union { int u; struct { char x, y; }; }; } outer;
_Static_assert(offsetof(struct outer, inner[1].a[2]) == 36 && offsetof(struct outer, y) == 45, "");
char old_offsetof[(size_t)&((struct outer *)0)->inner[1].s];
_Static_assert(sizeof old_offsetof == 24 && sizeof(0, old_offsetof) == sizeof(char *), "");
_Static_assert(sizeof(void) == 1 && sizeof "a" "bc" == 4 && sizeof L"a" "b" == 12 && sizeof u"😀" == 6, "");
_Static_assert(-1 / 2 == 0 && -1 % 2 == -1 && -1 >> 1 == -1 && -1u >> 31 == 1 && -1 > 0u, "");
_Static_assert((char)200 == -56 && (_Bool)0.5 && (_Bool)256 && (int)-1.9 == -1 && 0b101 == 5, "");
_Static_assert('ab' == 0x6162 && '\xff' == -1 && '\0' == 0 && '\e' == 27 && L'\xff' == 255, "");
_Static_assert(L'é' == 0xe9 && U'\U0001F600' == 0x1f600 && (0 && 1 / 0) == 0 && (3 ?: 4) == 3, "");
_Static_assert(__builtin_types_compatible_p(int[], const int[2]) && !__builtin_types_compatible_p(char, signed char), "");
_Static_assert(__builtin_choose_expr(1, 2, (void)0) == 2 && __builtin_constant_p(1 + 2), "");

int array[10], function(void);
int *inside = &array[3] + 1, *before = array + 5 - 2, *swapped = 2 + array, *member = outer.inner[1].a + 1;
int *chosen = 1 ? array : 0, *round_trip = &*&array[1], (*code)(void) = *function;
char *bytes = (char *)&array + 3, *tail = "hello" + 1, *letter = &"hello"[4], picked = "abc"[1];
long as_number = (long)&array[1] + 4, distance = &array[7] - &array[2];
_Bool exists = &array, absent = !array, same = &array[1] == array + 1;
const int limit = 4, limits[] = {5, 6};
int from_const = limit * 2 + limits[1];
double third = 1.0 / 3, infinite = 1.0 / 0.0, tiny = 4.9e-324, negative_zero = -0.0;
float rounded = 16777217, hex = 0x1.8p1f;
long double precise = 0.1L;
unsigned long long converted = 1.8e19;
double from_unsigned = ULLONG_MAX;
int café = 1, $dollar = 2;
int function(void) { return 0; }

int main(void) {
    assert(inside - array == 4 && before - array == 3 && swapped == &array[2] && chosen == array);
    assert(member == &outer.inner[1].a[1] && round_trip == array + 1 && code == function);
    assert(bytes - (char *)array == 3 && *tail == 'e' && *letter == 'o' && picked == 'b');
    assert(as_number == (long)&array[2] && distance == 5 && exists && !absent && same && from_const == 14);
    assert(third * 3 > 0.99 && infinite > DBL_MAX && tiny > 0 && 1 / negative_zero < 0);
    assert(rounded == 16777216 && hex == 3 && precise != 0.1 && (double)precise == 0.1);
    assert(converted == 18000000000000000000u && from_unsigned == 0x1p64 && caf\u00e9 + $dollar == 3);
    assert(memcmp("\1\18\x1g\u00e9\?", (char[]){1, 1, '8', 1, 'g', 0xc3, 0xa9, '?', 0}, 9) == 0);
    int count = 0;
    assert(sizeof count++ == 4 && _Generic(count++, int: 1) && count == 0);
    assert((count++ ?: 5) == 5 && (count++ ?: 5) == 1 && count == 2 && 1[array] == 0);
    assert(offsetof(struct outer, inner[count - 1]) == 24 && strcmp(__func__, "main") == 0);
    assert(strcmp("Hello", "World") == -1 && strcmp("abc", "a") == 1);
    assert((bits.three = 9) == 1 && bits.three - 2 < 0 && (bits.flag = 2) == 1);
    static const char *names[] = {__func__, 0};
    return names[0] != __func__;
}
