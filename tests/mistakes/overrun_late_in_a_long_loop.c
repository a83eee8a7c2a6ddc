static int cells[5000];
int main(void) {
    int *p = cells;
    for (int i = 0; i <= 5000; i++)
        *p++ = i; // finding: out-of-bounds
    return 0;
}
