int main(void) {
    int value = 0;
    for (const char *c = "98765432100"; *c; c++)
        value = value * 10 + (*c - '0'); // finding: signed-overflow
    return value > 0;
}
