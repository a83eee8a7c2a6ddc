void count(int n, long *total) {
    *total += n;
    if (n > 1) count(n - 1, total);
}

int main(void) {
    long total = 0;
    count(10000, &total);
    return 0;
}
