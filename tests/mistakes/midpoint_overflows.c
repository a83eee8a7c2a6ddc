int main(void) {
    int low = 1500000000, high = 2000000000;
    int middle = (low + high) / 2; // finding: signed-overflow
    return middle > 0;
}
