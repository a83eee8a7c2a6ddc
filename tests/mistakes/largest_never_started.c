int main(void) {
    int values[3] = {4, 9, 2}, largest;
    for (int i = 0; i < 3; i++)
        if (values[i] > largest) // finding: uninitialized
            largest = values[i];
    return 0;
}
