int is_odd(int n);
int is_even(int n) { return is_odd(n - 1); }
int is_odd(int n) { return is_even(n - 1); }

int main(void) { return is_even(4); }
