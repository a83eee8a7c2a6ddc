int widen(char low, int *count) {
    char pair[4];
    short *half = (short *)(pair + 2);
    *half = 300;
    return *count + low;
}

int main(void) {
    int count = 2;
    return widen(1, &count) - 3;
}
