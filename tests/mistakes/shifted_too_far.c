int main(void) {
    int bits = 40;
    return (1 << bits) > 0; // finding: signed-overflow
}
