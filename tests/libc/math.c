// The exact functions to the last bit, the others to all but the last digits; and errno.
#define _GNU_SOURCE
#include <errno.h>
#include <math.h>
#include <stdio.h>

#define FORMS(name) {#name, name##f, name, name##l}

struct unary { char *name; float (*f)(float); double (*d)(double); long double (*l)(long double); };
struct binary {
    char *name;
    float (*f)(float, float);
    double (*d)(double, double);
    long double (*l)(long double, long double);
};

struct unary exact[] = {FORMS(sqrt), FORMS(fabs), FORMS(floor), FORMS(ceil), FORMS(trunc),
                        FORMS(round), FORMS(rint), FORMS(logb)};
struct unary close[] = {FORMS(exp), FORMS(exp2), FORMS(expm1), FORMS(log), FORMS(log2), FORMS(log10),
                        FORMS(log1p), FORMS(cbrt), FORMS(sin), FORMS(cos), FORMS(tan), FORMS(asin),
                        FORMS(acos), FORMS(atan), FORMS(sinh), FORMS(cosh), FORMS(tanh), FORMS(asinh),
                        FORMS(acosh), FORMS(atanh)};
struct binary exact_pairs[] = {FORMS(fmod), FORMS(remainder), FORMS(fmin), FORMS(fmax), FORMS(fdim),
                               FORMS(copysign), FORMS(nextafter)};
struct binary close_pairs[] = {FORMS(pow), FORMS(hypot), FORMS(atan2)};
double values[] = {0, 1, -1, 0.3, 2.5, -3.5, 10, 1e-7, 1000, INFINITY, NAN};

#define EACH(item, array) for (typeof(*array) *item = array; item < array + sizeof array / sizeof *array; item++)

int main(void) {
    // On i386 glibc may return more digits than a float has.
    volatile float narrow;
    EACH(x, values) {
        EACH(it, exact) {
            narrow = it->f(*x);
            printf("%s(%g) %a %a %La\n", it->name, *x, narrow, it->d(*x), fabsl(it->l(*x)));
        }
        EACH(it, close) {
            errno = 0;
            double result = it->d(*x);
            int error = errno;
            printf("%s(%g) %.14g %d %.5g %.17Lg\n", it->name, *x, result, error, fabs(it->f(*x)), fabsl(it->l(*x)));
        }
        EACH(y, values) {
            EACH(it, exact_pairs) printf("%a %a %La ", fabs(it->f(*x, *y)), it->d(*x, *y), fabsl(it->l(*x, *y)));
            EACH(it, close_pairs) printf("%.14g %.17Lg ", it->d(*x, *y), fabsl(it->l(*x, *y)));
            putchar('\n');
        }
        int exponent, quotient;
        double whole, fraction = modf(*x, &whole), mantissa = frexp(*x, &exponent);
        printf("%g %g %g %d %g %d %g\n", whole, fraction, mantissa, exponent, ldexp(*x, 5), ilogb(*x), fma(*x, *x, 1));
        if (isfinite(*x)) {
            double rest = remquo(*x, 0.75, &quotient);
            printf("%ld %lld %ld %g %d\n", lround(*x), llround(*x), lrint(*x), rest, quotient % 8);
            printf("%.12g %.12g %.12g %.12g\n", erf(*x), erfc(*x), lgamma(*x), tgamma(*x));
        }
    }
    union { unsigned long long bits; double value; } signalling = {0x7ff0000000000001};
    signalling.value = rint(signalling.value);
    printf("%llx\n", signalling.bits);
    long double two = 2, minus_one = -1;
    printf("%.0Lf %.19Lf %.19Lf %.19Lf\n", powl(two, 63) + powl(two + 1, 39), acosl(minus_one), expl(two), sqrtl(two));
}
