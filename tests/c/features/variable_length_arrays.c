#include "check.h"
#include <alloca.h>
#include <string.h>

static int trace(int n, int m, int grid[n][m]) {
    int sum = 0;
    for (int i = 0; i < n && i < m; i++) sum += grid[i][i];
    return sum + sizeof *grid;
}

static int stays_level(int n) {
    char *first = 0;
    int rounds = 0;
    for (int i = 0; i < 20000; i++) {
        char room[n];
        room[n - 1] = 1;
        if (!first) first = room;
        if (first != room) return 0;
        if (i % 2) continue;
        char more[n * 2];
        more[0] = room[n - 1];
        if (i > 15000) break;
    }
back:;
    char again[n];
    again[0] = 0;
    if (++rounds < 20000) goto back;
    return 1;
}

static int chain(int count) {
    struct link { struct link *next; int value; } *head = 0;
    for (int i = 1; i <= count; i++) {
        struct link *new = alloca(sizeof *new);
        *new = (struct link){head, i};
        head = new;
    }
    int sum = 0;
    for (; head; head = head->next) sum += head->value;
    return sum;
}

int main(void) {
    int n = 3, m = 4, grid[n][m], (*row)[m] = grid;
    typedef long line[n + 2];
    n = 100;
    line values;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < m; j++) grid[i][j] = i * j;
    CHECK(sizeof grid == 48 && sizeof values == 5 * sizeof(long));
    CHECK(trace(3, m, grid) == 21 && (++row)[1][3] == 6 && row - grid == 1);
    CHECK(stays_level(1000) && chain(10) == 55);
    printf("%s %s\n", strcpy(alloca(4), "one"), strcpy(alloca(4), "two"));
    return failures;
}
