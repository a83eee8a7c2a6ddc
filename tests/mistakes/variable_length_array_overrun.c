static int last(int n) {
    int cells[n];
    for (int i = 0; i <= n; i++)
        cells[i] = i; // finding: out-of-bounds
    return cells[n - 1];
}
int main(void) { return last(5); }
