#include "check.h"
#ifdef __i386__
#define STDCALL __attribute__((stdcall))
#define FASTCALL __attribute__((fastcall))
#else
#define STDCALL
#define FASTCALL
#endif

struct triple { int a, b, c; };

static int STDCALL callee_cleans(int a, double b, char c) { return a + b + c; }
static int FASTCALL in_registers(char a, double b, int *c, int d) { return a + b + *c + d; }
static long long FASTCALL wide_first(long long a, int b) { return a + b; }
static struct triple STDCALL spread(int a) { return (struct triple){a, a + 1, a + 2}; }
static struct triple FASTCALL spread_fast(int a, int b) { return (struct triple){a, b, a + b}; }

int main(void) {
    int three = 3;
    int (FASTCALL *pointer)(char, double, int *, int) = in_registers;
    for (int i = 0; i < 1000; i++) {
        CHECK(callee_cleans(1, 2, 3) == 6 && pointer(1, 2, &three, 4) == 10);
        CHECK(wide_first(1LL << 32, i) == (1LL << 32) + i);
        CHECK(spread(i).c == i + 2 && spread_fast(i, 1).c == i + 1);
    }
    return failures;
}
