#include "check.h"
struct flags { unsigned a : 3; int b : 5; unsigned c : 12; _Bool d : 1; int e : 11; };
struct wide { long long a : 40; unsigned long long b : 23; char c : 3; short d : 9; };
struct __attribute__((packed)) tight { char a : 3; unsigned long long b : 64; int c : 30; };

int main(void) {
    struct flags f = {7, -16, 4095, 1, -3}, partly, *p = &f;
    CHECK(f.a == 7 && f.b == -16 && f.c == 4095 && f.d && f.e == -3);
    CHECK((p->a = 9) == 1 && p->b-- == -16 && p->b == 15 && ++f.c == 0 && f.a - 2 < 0);
    f.d = 4, f.e *= 100;
    CHECK(f.d == 1 && f.e == -300 && f.a == 1);
    partly.c = 5;
    CHECK(partly.c == 5);
    struct wide w = {-1, 0x7fffff, -4, 255};
    w.a += 0x7000000000, w.b >>= 3;
    CHECK(w.a == 0x6fffffffff && w.b == 0xfffff && w.c == -4 && w.d == 255);
    struct tight t = {.b = 0x8123456789abcdef, .a = 3, .c = -5};
    unsigned long long next = t.b + 1;
    t.b = next;
    CHECK(t.a == 3 && t.b == 0x8123456789abcdf0 && t.c == -5);
    struct flags list[2] = {[1].b = 3};
    for (int i = 0; i < 2; i++) list[i].e = list[i].b + i;
    CHECK(list[0].e == 0 && list[1].e == 4);
    return failures;
}
