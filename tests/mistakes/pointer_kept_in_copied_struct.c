#include <string.h>
struct view { int *data; int length; };
int main(void) {
    int numbers[2] = {1, 2};
    struct view first = {numbers, 2}, second;
    memcpy(&second, &first, sizeof first);
    return second.data[second.length]; // finding: out-of-bounds
}
