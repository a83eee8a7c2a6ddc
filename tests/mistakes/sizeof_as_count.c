#include <stddef.h>
int main(void) {
    short levels[4] = {1, 2, 3, 4};
    int sum = 0;
    for (size_t i = 0; i < sizeof levels; i++)
        sum += levels[i]; // finding: out-of-bounds
    return sum == 10;
}
