#include <stdio.h>
int main(void) {
    char label[6];
    int number = 123456;
    sprintf(label, "#%d", number); // finding: out-of-bounds
    return 0;
}
