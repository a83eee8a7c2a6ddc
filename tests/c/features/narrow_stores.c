/* A value that is cut and then widened again stays cut, wherever it is stored. */
#include "check.h"

struct record { int whole; unsigned field : 20; };

static int same(int value) { return value; }
static int after(int first, int second) { return first + second; }

int main(void) {
    int large = 70300, list[2] = {(char)large, (short)large};
    char negative = -1;
    int initialized = (char)large, assigned;
    short half = (char)large;
    struct record record = {(unsigned char)negative, (unsigned short)negative};
    assigned = (unsigned char)negative;
    CHECK(initialized == -100 && half == -100 && assigned == 255);
    CHECK(list[0] == -100 && list[1] == 4764);
    CHECK(record.whole == 255 && record.field == 65535);
    CHECK(after((unsigned char)negative, same(1)) == 256);
    return failures;
}
