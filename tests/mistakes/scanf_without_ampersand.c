#include <stdio.h>
int main(void) {
    long count = 0;
    sscanf("12", "%ld", count); // finding: bad-address
    return 0;
}
