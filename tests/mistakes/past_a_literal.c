int main(void) {
    const char *vowels = "aeiou", *digits = "0123456789";
    int at = 7;
    return vowels[at] == digits[1]; // finding: out-of-bounds
}
