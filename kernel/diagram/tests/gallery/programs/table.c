#include <stdlib.h>

int main(void) {
    int **pascal = malloc(4 * sizeof(int *));
    for (int row = 0; row < 4; row++) {
        pascal[row] = malloc((row + 1) * sizeof(int));
        for (int i = 0; i <= row; i++)
            pascal[row][i] = i == 0 || i == row ? 1 : pascal[row - 1][i - 1] + pascal[row - 1][i];
    }
    int *entry = &pascal[3][2]; // @show
    return *entry - 3;
}
