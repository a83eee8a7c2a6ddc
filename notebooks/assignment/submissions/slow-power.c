int largest(const int *values, int count) {
    int best = 0;
    for (int i = 1; i < count; i++)
        if (values[i] > best)
            best = values[i];
    return best;
}

long power(long base, int exponent) {
    return exponent == 0 ? 1 : base * power(base, exponent - 1);
}
