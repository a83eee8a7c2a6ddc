#include <stdio.h>

#include "shapes.h"

#define TRY(name, ...)                                                      \
    {                                                                       \
        name it = {.first = 9, .last = 1};                                  \
        it = name##_late(1, 2, 3, 4, 5, name##_early(-1, it, 2), 6);        \
        it = name##_unnamed(10, name##_fast(7, it, 8), 20.0L);              \
        if (it.first != 9 || it.last != 68) puts(#name " differs");         \
    }

int main(void) {
    SHAPES(TRY)
    puts("all agree");
}
