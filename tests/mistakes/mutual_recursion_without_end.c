static int odd(int n);
static int even(int n) { return n == 0 || odd(n - 1); } static int odd(int n) { return even(n + 1); } // finding: stack-overflow
int main(void) { return even(3); }
