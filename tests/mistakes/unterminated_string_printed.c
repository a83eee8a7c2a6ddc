#include <stdio.h>
int main(void) {
    char code[3] = {'a', 'b', 'c'};
    printf("[%s]\n", code); // finding: out-of-bounds
    return 0;
}
