#include "check.h"
#include <string.h>

#define SHAPE(name, members, ...)                                                     \
    typedef struct { members } name;                                                  \
    static name name##_make(void) { return (name){__VA_ARGS__}; }                     \
    static name name##_pass(int before, name it, double after) {                      \
        CHECK(before == 1 && after == 2);                                             \
        return it;                                                                    \
    }                                                                                 \
    static name name##_late(long a, long b, long c, long d, long e, name it, long f) { \
        CHECK(a + b + c + d + e + f == 21);                                           \
        return name##_pass(1, it, 2);                                                 \
    }                                                                                 \
    static void name##_try(void) {                                                    \
        name made = name##_make(), copies[2], *p = &copies[1];                        \
        copies[0] = *p = name##_late(1, 2, 3, 4, 5, made, 6);                         \
        *p = name##_pass(1, failures ? made : copies[0], 2);                          \
        CHECK(p->first == made.first && p->last == name##_make().last);               \
        printf("%g %g\n", (double)p->first, (double)p->last);                         \
    }
SHAPE(two_bytes, char first; char last;, 1, 2)
SHAPE(three_bytes, char first; char middle; char last;, 1, 2, 3)
SHAPE(seven_bytes, char first; char middle[5]; char last;, 1, "abcd", -3)
SHAPE(two_ints, int first; int last;, 1, -2)
SHAPE(three_ints, int first; int middle; int last;, 1, 2, 3)
SHAPE(two_floats, float first; float last;, 1.5, 2.5)
SHAPE(three_floats, float first; float middle; float last;, 1.5, 2.5, 3.5)
SHAPE(int_and_float, int first; float last;, 1, 2.5)
SHAPE(two_doubles, double first; double last;, 1.5, 2.5)
SHAPE(double_and_char, double first; char last;, 1.5, 2)
SHAPE(long_and_double, long first; double last;, 1, 2.5)
SHAPE(eleven_bytes, char first; char middle[9]; char last;, 1, "abc", 3)
SHAPE(three_longs, long first; long middle; long last;, 1, 2, 3)
SHAPE(extended, char first; long double last;, 1, 2.5)
SHAPE(large, int first; char middle[301]; char last;, 1, "abc", 3)
SHAPE(odd_large, char first; char middle[301]; char last;, 1, "abc", 3)

struct only_extended { long double value; };
union either { int number; float real; };
struct __attribute__((packed)) packed { char tag; int value; };
struct text { char letters[6]; };

static struct only_extended halve(struct only_extended it) { it.value /= 2; return it; }
static union either as_union(float real) { return (union either){.real = real}; }
static struct packed bump(struct packed it) { it.value++; return it; }
static struct text greeting(void) { return (struct text){"hello"}; }

static three_longs shared = {1, 2, 3};
static three_longs reversed(void) {
    three_longs result;
    result.first = shared.last, result.middle = shared.middle, result.last = shared.first;
    return result;
}

int main(void) {
    two_bytes_try(), three_bytes_try(), seven_bytes_try(), two_ints_try(), three_ints_try();
    two_floats_try(), three_floats_try(), int_and_float_try(), two_doubles_try();
    double_and_char_try(), long_and_double_try(), eleven_bytes_try(), three_longs_try();
    extended_try(), large_try(), odd_large_try();
    CHECK(halve((struct only_extended){5}).value == 2.5);
    halve((struct only_extended){5});
    CHECK(as_union(1).number == 0x3f800000 && bump((struct packed){1, 41}).value == 42);
    CHECK(greeting().letters[1] == 'e' && strlen(greeting().letters) == 5);
    shared = reversed();
    CHECK(shared.first == 3 && shared.last == 1);
    return failures;
}
