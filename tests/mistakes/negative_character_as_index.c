int main(void) {
    static int seen[256];
    for (const char *c = "caf\xe9"; *c; c++)
        seen[*c]++; // finding: out-of-bounds
    return 0;
}
