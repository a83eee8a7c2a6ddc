#include <string.h>
int main(void) {
    char small[4] = "abc", large[16];
    size_t size = sizeof large;
    memcpy(large, small, size); // finding: out-of-bounds
    return large[0];
}
