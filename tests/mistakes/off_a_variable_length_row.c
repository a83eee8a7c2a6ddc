static void clear(int rows, int columns, int grid[rows][columns]) {
    for (int row = 0; row < rows; row++)
        for (int column = 0; column <= columns; column++)
            grid[row][column] = 0; // finding: out-of-bounds
}
int main(void) {
    int rows = 1, grid[2][30];
    clear(rows, 30, grid);
    return 0;
}
