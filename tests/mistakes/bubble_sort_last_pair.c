static void sort(int *a, int n) {
    for (int pass = 0; pass < n; pass++)
        for (int i = 0; i < n; i++)
            if (a[i] > a[i + 1]) // finding: out-of-bounds
                a[i] ^= 1;
}
int main(void) {
    int a[] = {3, 1, 2};
    sort(a, 3);
    return 0;
}
