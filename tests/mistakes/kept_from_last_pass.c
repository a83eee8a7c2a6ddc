int main(void) {
    int sum = 0;
    for (int i = 0; i < 100; i++) {
        int step;
        if (i != 90)
            step = i;
        sum += step; // finding: uninitialized
    }
    return sum == 0;
}
