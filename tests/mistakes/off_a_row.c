int main(void) {
    int grid[3][4] = {{0}};
    for (int column = 0; column <= 4; column++)
        grid[1][column] = column; // finding: out-of-bounds
    return grid[2][0];
}
