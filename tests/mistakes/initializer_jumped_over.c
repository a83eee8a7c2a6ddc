int main(void) {
    int choice = 2;
    switch (choice) {
    case 1:;
        int bonus = 10;
    case 2:
        return bonus > 5; // finding: uninitialized
    }
    return 0;
}
