#include "check.h"
/* C leaves these orders open; a student comparing with the lab machine sees gcc's. */
static int total, cells[4];

static int say(int x) {
    printf("%d ", x);
    total += x;
    return x;
}

static void three(int a, int b, int c) { printf("(%d %d %d)\n", a, b, c); }

int main(void) {
    three(say(1), say(2), say(3));
    three(total, say(1), total);
    printf("%d\n", say(1) - say(2) * say(3));
    printf("%d\n", total + say(5));
    printf("%d\n", total - say(5));
    printf("%d\n", total < say(30) + 20);
    cells[say(1)] = say(2);
    cells[say(3)] += say(4);
    total += say(7);
    total = 0;
    cells[total] = say(2);
    int list[] = {say(8), say(9)};
    printf("%d %d %d %d\n", total, cells[0], cells[2], list[1]);
    return failures;
}
