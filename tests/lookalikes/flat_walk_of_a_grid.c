#include <string.h>
static int sum(const int *cells, int count) {
    int total = 0;
    while (count--)
        total += *cells++;
    return total;
}
int main(void) {
    int grid[2][3] = {{1, 2, 3}, {4, 5, 6}}, copy[2][3];
    int total = sum(&grid[0][0], 6) + sum(grid[0], 6) + sum((int *)grid, 6);
    for (int *p = &grid[0][0]; p <= &grid[1][2]; p++)
        total += *p;
    memcpy(copy, grid, sizeof grid);
    memset(copy[0], 0, sizeof copy);
    char board[3][3];
    memset(&board[0][0], '.', sizeof board);
    return total != 84 || copy[1][2] || board[2][2] != '.';
}
