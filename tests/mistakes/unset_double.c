int main(void) {
    double mean;
    for (int i = 0; i < 3; i++)
        mean += i / 3.0; // finding: uninitialized
    return 0;
}
