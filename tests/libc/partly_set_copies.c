// Copies of every small size and alignment, from memory that holds pointers and unset bytes.
#include <stdio.h>
#include <string.h>

int main(void) {
    int target = 7;
    struct { char text[40]; int *pointer; char unset[56]; } from, to;
    memset(from.text, 'x', sizeof from.text);
    from.pointer = &target;
    int sum = 0;
    for (int start = 0; start < 16; start++)
        for (int size = 48; size < 80; size++) {
            memcpy((char *)&to + start, (char *)&from + start, size);
            sum += *to.pointer + to.text[39];
        }
    printf("%d\n", sum);
}
