#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define N 3
#define MAX(a, b) ((a) > (b) ? (a) : (b))

int graph[5][5] = {{0, 1, 1}, {1, 0, 0, 1}, {1}, {0, 1}};
int visited[5];

void multiply(int a[N][N], int b[N][N], int c[N][N]) {
    int i, j, k;
    for (i = 0; i < N; i++)
        for (j = 0; j < N; j++) {
            c[i][j] = 0;
            for (k = 0; k < N; k++) c[i][j] += a[i][k] * b[k][j];
        }
}

void transpose(int m[N][N]) {
    for (int i = 0; i < N; i++)
        for (int j = 0; j < i; j++) {
            int temp = m[i][j];
            m[i][j] = m[j][i];
            m[j][i] = temp;
        }
}

void print(int rows, int columns, int m[rows][columns]) {
    for (int i = 0; i < rows; i++) {
        for (int j = 0; j < columns; j++) printf("%4d", m[i][j]);
        putchar('\n');
    }
}

int **make_grid(int rows, int columns) {
    int **grid = malloc(rows * sizeof(int *));
    for (int i = 0; i < rows; i++) grid[i] = calloc(columns, sizeof(int));
    return grid;
}

void pascal(int **grid, int rows) {
    for (int i = 0; i < rows; i++) {
        grid[i][0] = 1;
        for (int j = 1; j <= i; j++) grid[i][j] = grid[i - 1][j - 1] + grid[i - 1][j];
    }
}

int common_length(const char *a, const char *b) {
    int m = strlen(a), n = strlen(b);
    int table[m + 1][n + 1];
    for (int i = 0; i <= m; i++)
        for (int j = 0; j <= n; j++) {
            if (i == 0 || j == 0) table[i][j] = 0;
            else if (a[i - 1] == b[j - 1]) table[i][j] = table[i - 1][j - 1] + 1;
            else table[i][j] = MAX(table[i - 1][j], table[i][j - 1]);
        }
    return table[m][n];
}

int count_primes(int limit) {
    char composite[limit + 1];
    int count = 0;
    memset(composite, 0, sizeof composite);
    for (int p = 2; p <= limit; p++) {
        if (composite[p]) continue;
        count++;
        for (int i = p * p; i <= limit; i += p) composite[i] = 1;
    }
    return count;
}

int knapsack(int capacity, int weights[], int values[], int n) {
    int best[20] = {0};
    for (int i = 0; i < n; i++)
        for (int w = capacity; w >= weights[i]; w--)
            best[w] = MAX(best[w], best[w - weights[i]] + values[i]);
    return best[capacity];
}

void breadth_first(int start) {
    int queue[5], front = 0, back = 0;
    queue[back++] = start;
    visited[start] = 1;
    while (front < back) {
        int here = queue[front++];
        printf("%d ", here);
        for (int next = 0; next < 5; next++)
            if (graph[here][next] && !visited[next]) visited[next] = 1, queue[back++] = next;
    }
}

void apply(int *values, int n, int (*change)(int)) {
    for (int i = 0; i < n; i++) values[i] = change(values[i]);
}

int days_in(int month) {
    int days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    return days[month - 1];
}

int main(void) {
    int a[N][N] = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}}, product[N][N];
    int **grid = make_grid(4, 4);
    multiply(a, a, product);
    transpose(product);
    print(N, N, product);
    pascal(grid, 4);
    apply(grid[3], 4, days_in);
    breadth_first(0);
    printf("%d %d %d\n", common_length("stack", "snack"), count_primes(50), knapsack(5, a[0], grid[3], 3));
    for (int i = 0; i < 4; i++) free(grid[i]);
    free(grid);
    return 0;
}
