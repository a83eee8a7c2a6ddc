#include <stdio.h>
struct flags { unsigned ready : 1, failed : 1; };
int main(void) {
    struct flags f;
    if (f.failed) // finding: uninitialized
        puts("failed");
    return 0;
}
