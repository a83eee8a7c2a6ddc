#include <stdio.h>
int main(void) {
    char *found = NULL;
    for (int i = 0; i < 100; i++) {
        char digits[8];
        sprintf(digits, "%d", i);
        found = digits;
        if (i == 77)
            break;
    }
    return found[0]; // finding: dangling-stack
}
