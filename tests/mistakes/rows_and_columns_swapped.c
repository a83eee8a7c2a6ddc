int table[2][5];
int main(void) {
    for (int row = 0; row < 2; row++)
        for (int column = 0; column < 5; column++)
            table[column][row] = 1; // finding: out-of-bounds
    return 0;
}
