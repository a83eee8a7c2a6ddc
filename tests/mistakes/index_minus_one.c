int main(void) {
    int squares[4] = {0, 1, 4, 9}, gaps = 0;
    for (int i = 0; i < 4; i++)
        gaps += squares[i] - squares[i - 1]; // finding: out-of-bounds
    return gaps == 9;
}
