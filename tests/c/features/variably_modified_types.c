// When the lengths in a type are computed, and what they then mean.
#include <assert.h>

int calls;
int next(void) { return ++calls; }
int corner(int rows, int columns, int grid[rows][columns]) { return grid[rows - 1][columns - 1]; }
int width(int n, char (*row)[n + 1]) { n = 0; return sizeof *row; }
int side_effect(int n, int a[n++]) { return n; }
int old_style(grid, n) int n; int grid[][n]; { return sizeof *grid; }
int callback(int n, int f(int m, int (*)[m])) { return n; }

int main(void) {
    int n = 3, grid[2][n];
    typedef char Row[n++];
    Row a, b[2];
    assert(n == 4 && sizeof(Row) == 3 && sizeof a == 3 && sizeof b == 6 && sizeof grid == 24);
    grid[1][2] = 7;
    assert(corner(2, 3, grid) == 7 && width(4, 0) == 5 && side_effect(1, 0) == 2);
    assert(old_style(grid, 5) == 20 && callback(1, 0) == 1);
    assert(sizeof(char[next()][next()]) == 2 && calls == 2);
    assert(sizeof grid[(calls--, 0)] == 12 && calls == 1 && sizeof grid[next()][0] == 4 && calls == 1);
    int (*row)[n - 1] = grid, (*end)[n - 1] = row + 2;
    assert(end - row == 2 && (*++row)[2] == 7 && (row -= 1) == grid);
    assert(((int (*)[n - 2])grid)[2][1] == 7 && sizeof *(char (*)[n])0 == 4);
    typeof(grid) twin;
    typeof(char[n]) first, second;
    assert(sizeof twin == 24 && sizeof first + sizeof second == 8 && _Alignof(long[n]) == _Alignof(long));
    static int (*kept)[n];
    assert(sizeof *kept == 16);
    struct { int (*row)[n]; } holder;
    assert(sizeof *holder.row == 16);
    assert(sizeof((char (*)[n]){0})[0] == 4);
    int total = 0;
again:;
    char growing[n];
    total += sizeof growing;
    if (n++ < 6) goto again;
    return total - 15;
}
