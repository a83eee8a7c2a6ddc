const char *motto = "hello";
int total;

int next_ticket(const char *who) {
    static int issued = 100;
    total += who[0] + motto[0];
    return ++issued;
}

int main(int argc, char **argv) { return next_ticket(argv[argc - 1]) - 101; }
