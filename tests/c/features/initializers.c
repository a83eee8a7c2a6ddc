#include "check.h"
#include <string.h>

struct point { int x, y; };
struct shape { char name[12]; struct point corners[3]; double area; };
union number { char byte; long whole; };

static int counter = 3, *to_counter = &counter, zeros[100];
static struct shape fixed = {"wedge", {[1] = {1, 2}}, 0.5};
static const char *names[] = {"one", "two" + 1, fixed.name + 2};

static void soil_stack(void) {
    volatile char litter[2000];
    for (int i = 0; i < 2000; i++) litter[i] = -1;
}

static int sum(const int *values, int count) { return count ? *values + sum(values + 1, count - 1) : 0; }

static void locals(int n) {
    int few[5] = {1, n}, many[100] = {[50] = n, 2}, none[30] = {0};
    int table[70] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22,
                     23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40};
    char exact[3] = "abc", padded[20] = "ab", roomy[333] = "hello", whole[] = "hello, world";
    struct point origin = {n, -n};
    struct shape shape = {.corners = {origin, [2].y = 4}, .name = "kite"};
    union number number = {7};
    CHECK(sum(few, 5) == 1 + n && sum(many, 100) == 2 + n && !sum(none, 30) && sum(table, 70) == 820);
    CHECK(exact[2] == 'c' && !padded[19] && !roomy[332] && !roomy[5] && strlen(whole) == 12);
    CHECK(shape.corners[0].x == n && shape.corners[0].y == -n && shape.corners[2].y == 4);
    CHECK(shape.area == 0 && !shape.name[11] && number.byte == 7);
    origin = (struct point){origin.y, origin.x};
    CHECK(origin.x == -n && origin.y == n && sum((int[]){1, 2, n}, 3) == 3 + n);
    for (int i = 0; i < 3; i++) {
        struct point *fresh = &(struct point){.y = i};
        CHECK(fresh->x++ == 0 && fresh->y == i);
    }
}

static int next(void) {
    static int calls = 10;
    return calls++;
}

static int started;
__attribute__((constructor)) static void start(void) { started = 1; }

int main(void) {
    soil_stack();
    locals(5);
    CHECK(*to_counter == 3 && zeros[99] == 0 && fixed.corners[1].y == 2 && started);
    CHECK(*names[1] == 'w' && *names[2] == 'd' && next() == 10 && next() == 11);
    return failures;
}
