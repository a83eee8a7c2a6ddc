#include "check.h"
#define MAX(a, b) ({ __typeof__(a) left = (a), right = (b); left > right ? left : right; })

struct triple { int a, b, c; };
static int one(void) { return 1; }

static int leaves_early(int x) {
    return one() + ({ if (x) return -1; 2; });
}

int main(void) {
    int seven = 7;
    CHECK(MAX(seven, 3) + MAX(1, 2) * MAX(4, one()) == 15 && MAX(0.5, 1.5) - MAX(0.25, 0.) == 1.25);
    CHECK(seven * 2 + ({ int sum = 0; for (int i = 0; i < 4; i++) sum += one() + i; sum; }) == 24);
    CHECK(({ struct triple t = {1, 2, seven}; t; }).c == 7);
    CHECK(leaves_early(0) == 3 && leaves_early(1) == -1);
    for (int i = 0; i < 3; i++) seven += ({ if (i == 1) continue; i; });
    CHECK(seven == 9);
    return failures;
}
