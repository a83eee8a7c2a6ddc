#include <stdlib.h>
int main(void) {
    int **rows = malloc(3 * sizeof *rows);
    for (int i = 0; i < 3; i++)
        rows[i] = calloc(3, sizeof **rows); // finding: leak
    free(rows);
    return 0;
}
