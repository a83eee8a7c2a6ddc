// A large block that grows a little at a time seldom moves.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int *numbers = NULL, moves = 0;
    for (int count = 1000; count <= 500000; count += 1000) {
        uintptr_t old = (uintptr_t)numbers;
        numbers = realloc(numbers, count * sizeof *numbers);
        numbers[count - 1] = count;
        moves += (uintptr_t)numbers != old;
    }
    printf("%d %d %d\n", moves < 20, numbers[999], numbers[499999]);
    free(numbers);
}
