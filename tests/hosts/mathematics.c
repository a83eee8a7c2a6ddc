/* Every function of <math.h>, and printing and reading back, on each type's corners. */
#include <errno.h>
#include <stdlib.h>

#include "corners.h"

#define CALL(table, pairs, function, ...)                                                         \
    OVER(table, pairs, #function, errno = 0; NOTE(function(__VA_ARGS__)); NOTE(errno))
#define EACH_TYPE(pairs, function, ...)                                                           \
    CALL(floats, pairs, function##f, __VA_ARGS__);                                                \
    CALL(doubles, pairs, function, __VA_ARGS__);                                                  \
    CALL(long_doubles, pairs, function##l, __VA_ARGS__)
#define ONE(function) EACH_TYPE(0, function, x)
#define TWO(function) EACH_TYPE(1, function, x, y)

int main(void) {
    prepare();
    ONE(sqrt); ONE(cbrt); ONE(fabs); ONE(floor); ONE(ceil); ONE(trunc); ONE(round); ONE(rint);
    ONE(lround); ONE(llrint); ONE(ilogb); ONE(logb);
    ONE(exp); ONE(exp2); ONE(expm1); ONE(log); ONE(log2); ONE(log10); ONE(log1p);
    ONE(sin); ONE(cos); ONE(tan); ONE(asin); ONE(acos); ONE(atan);
    ONE(sinh); ONE(cosh); ONE(tanh); ONE(asinh); ONE(acosh); ONE(atanh);
    ONE(erf); ONE(erfc); ONE(lgamma); ONE(tgamma);
    TWO(pow); TWO(hypot); TWO(atan2); TWO(fmod); TWO(remainder); TWO(copysign);
    TWO(fmin); TWO(fmax); TWO(fdim); TWO(nextafter);
    EACH_TYPE(1, fma, x, y, -x);
    EACH_TYPE(0, ldexp, x, 50 * i - 1100);
    EACH_TYPE(0, frexp, x, &errno);
    EACH_TYPE(0, modf, x, &y);

    for (int i = 0; i < COUNT; i++) {
        char text[40];
        snprintf(text, sizeof text, "%.17g", doubles[i]);
        printf("%s %a %a %La\n", text, strtof(text, NULL), atof(text), long_doubles[i]);
    }
}
