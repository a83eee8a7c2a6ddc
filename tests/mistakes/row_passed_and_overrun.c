static int total(const int *row, int length) {
    int sum = 0;
    for (int i = 0; i <= length; i++)
        sum += row[i]; // finding: out-of-bounds
    return sum;
}
int main(void) {
    int grid[3][2] = {{1, 2}, {3, 4}, {5, 6}};
    return total(grid[1], 2);
}
