int main(void) {
    long long grains = 1;
    for (int square = 0; square < 64; square++)
        grains += grains; // finding: signed-overflow
    return 0;
}
