#include "check.h"
struct triple { int a, b, c; };
static int table[3][5], line[10];
static char letters[] = "abcdef";

static int sum_rows(int rows[][5], int count) {
    int sum = 0;
    for (int i = 0; i < count; i++)
        for (int j = 0; j < 5; j++) sum += rows[i][j];
    return sum;
}

int main(void) {
    int local[2][3][4], *p = line, **indirect = &p;
    struct triple triples[4] = {{0}}, *last = &triples[3];
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 5; j++) table[i][j] = 10 * i + j;
    for (unsigned i = 0; i < 2; i++)
        for (char j = 0; j < 3; j++)
            for (long long k = 0; k < 4; k++) local[i][j][k] = i + j * k;
    CHECK(sum_rows(table, 3) == 180 && local[1][2][3] == 7 && *(*(table + 2) + 1) == 21);
    *p++ = 1, *p++ = 2, *++p = 4, p[-1] = 3, (*indirect)[1] = 5;
    CHECK(line[0] + line[1] + line[2] + line[3] + 4 [line] == 15);
    CHECK(p - line == 3 && line - p == -3 && p > line && last - triples == 3);
    int back = -2, two = 2;
    CHECK(p[back] == 2 && *(p - two) == 2);
    p -= two, p += 1;
    CHECK(*p == 3);
    triples[two].b = 9, last->c = 8, (last - 1)->a++;
    CHECK(triples[2].a + triples[2].b + triples[3].c == 18);
    int (*row)[5] = table;
    CHECK((++row)[1][4] == 24 && sizeof *row == 5 * sizeof(int));
    CHECK(letters[two] == 'c' && "xyz"[two] == 'z' && *(letters + two) == 'c');
    CHECK((int *)(unsigned long)p == p && &*p == p && &line[10] - line == 10);
    return failures;
}
