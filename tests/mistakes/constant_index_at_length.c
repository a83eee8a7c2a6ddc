int main(void) {
    int scores[3] = {7, 8, 9};
    scores[3] = 10; // finding: out-of-bounds
    return scores[0];
}
