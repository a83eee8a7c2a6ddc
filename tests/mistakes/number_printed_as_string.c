#include <stdio.h>
int main(void) {
    long answer = 42;
    printf("%s!\n", answer); // finding: bad-address
    return 0;
}
