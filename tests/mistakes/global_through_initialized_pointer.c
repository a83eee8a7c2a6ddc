int primes[3] = {2, 3, 5}, after[3] = {1, 1, 1};
int *cursor = primes;
int main(void) {
    cursor += 3;
    return *cursor; // finding: out-of-bounds
}
