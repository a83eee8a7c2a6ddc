int main(void) {
    int n = 3;
    int grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
    char text[40] = "two words";
    long squares[n];
    for (int i = 0; i < n; i++) squares[i] = i * i;
    int *middle = &grid[1][1];
    char *word = text + 4, *start = text;
    long *end = squares + n;
    *middle = 50; // @show
    return *word + *start + end[-1] == 0;
}
