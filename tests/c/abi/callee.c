#include <stdarg.h>

#include "shapes.h"

#define DEFINE(name, ...)                                                            \
    name name##_early(char a, name it, float b) { return it.last += a + b, it; }     \
    name STDCALL name##_late(int a, int b, int c, int d, int e, name it, short f) {  \
        return it.last += a + b + c + d + e + f, it;                                 \
    }                                                                                \
    name FASTCALL name##_fast(int a, name it, int b) { return it.last += a + b, it; } \
    name name##_unnamed(int a, ...) {                                                \
        va_list list;                                                                \
        va_start(list, a);                                                           \
        name it = va_arg(list, name);                                                \
        it.last += a + va_arg(list, long double);                                    \
        va_end(list);                                                                \
        return it;                                                                   \
    }
SHAPES(DEFINE)
