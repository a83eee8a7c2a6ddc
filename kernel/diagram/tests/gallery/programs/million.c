int samples[1000000];

int main(void) {
    int *cursor = &samples[123456];
    *cursor = 1;
    samples[700000] = 9; // @show
    return 0;
}
