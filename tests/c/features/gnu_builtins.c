// GNU's built-in functions and statement forms.
#include <assert.h>
#include <limits.h>
#include <math.h>
#include <tgmath.h>

int dispatch(int which) {
    static void *places[] = {&&zero, &&one};
    goto *places[which];
zero: return 10;
one: return 11;
}

#define FIND(limit) ({ __label__ done; int i = 0; for (;;) if (++i == limit) goto done; done: i; })

int main(void) {
    volatile unsigned bits = 0xf0;
    assert(__builtin_popcount(bits) == 4 && __builtin_clz(bits) == 24 && __builtin_ctzll(bits) == 4);
    assert(__builtin_ffs(bits) == 5 && __builtin_parity(7) && __builtin_clrsb(-1) == 31);
    assert(__builtin_bswap32(bits) == 0xf0000000 && __builtin_bswap64(bits) == 0xf0ull << 56);
    int sum; unsigned char small; unsigned long long large; long long wide;
    assert(__builtin_add_overflow(INT_MAX, 1, &sum) && sum == INT_MIN);
    assert(!__builtin_sub_overflow(-1, INT_MAX, &sum) && __builtin_sub_overflow(0, 1u, &small) && small == 255);
    assert(!__builtin_mul_overflow(-1, -1, &large) && __builtin_mul_overflow(ULLONG_MAX, 2, &large));
    assert(__builtin_smulll_overflow(LLONG_MIN, -1, &wide) && !__builtin_mul_overflow(0, -1, &small));
    assert(__builtin_expect(bits, 1) == 0xf0 && __builtin_strlen("abc") == 3 && __builtin_abs(-2) == 2);
    volatile double zero = 0;
    assert(isnan(zero / zero) && isinf(-1 / zero) == -1 && !isfinite(INFINITY) && signbit(-zero));
    assert(fpclassify(1e-40f) == FP_SUBNORMAL && isnormal(1e-40) && isunordered(NAN, 1) && !signbit(NAN));
    assert(sizeof sqrt(2.0f) == sizeof(float) && sizeof pow(2.0f, 2) == sizeof(double));
    assert(dispatch(1) == 11 && FIND(2) + FIND(3) == 5 && ({ int a = 1; a + 1; }) == 2);
    switch (bits) {
    case 0 ... 9: return 1;
    case 200 ... 250: __attribute__((fallthrough));
    default: break;
    }
    void *bytes = &sum;
    assert((char *)(bytes + 1) == (char *)&sum + 1 && __extension__ 1);
    static int constant = __builtin_popcount(7) + __builtin_strlen("ab");
    assert(constant == 5);
    static const double pi = 4 * atan(1), half_turn = acos(-1.0), kilo = pow(2, 10), e = exp(1);
    assert(pi == half_turn && pi > 3.14 && kilo == 1024 && e == (double)M_E);
    assert(sizeof({ int unused = 1; (char)unused; }) == 1 && !(0 && FIND(1)));
    [[maybe_unused]] int marked [[maybe_unused]];
    return 0;
}
