int main(void) {
    char rows[40][50];
    for (int i = 0; i < 40; i++)
        for (int j = 0; j < 50 + (i == 30); j++)
            rows[i][j] = 1; // finding: out-of-bounds
    return rows[0][0];
}
