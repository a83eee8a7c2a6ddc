int main(void) {
    int x = 1, never_used;
    for (int i = 0; i < 2; i++) x += i;
    {
        int x = 20;
        long a_name_that_goes_on_for_much_longer_than_any_should = 5, 总数 = 3;
        x += 总数 + a_name_that_goes_on_for_much_longer_than_any_should; // @show
        x++;
    }
    return x - 2;
}
