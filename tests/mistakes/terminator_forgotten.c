#include <stdio.h>
int main(void) {
    char copy[16];
    for (int i = 0; i < 3; i++)
        copy[i] = "abc"[i];
    puts(copy); // finding: uninitialized
    return 0;
}
