#include <limits.h>
int main(void) {
    int big = INT_MAX / 7, least = INT_MIN, one = 1;
    unsigned hash = 5381;
    char small = 127;
    short narrow = 32767;
    for (int i = 0; i < 100; i++)
        hash = hash * 33 + i;
    small++;
    narrow += 5;
    long long wide = (long long)big * big - 1;
    int sign_bit = one << 31;
    return big * 7 < 0 || least + INT_MAX != -1 || -(least + 1) != INT_MAX || least / 3 > 0
        || wide < 0 || sign_bit != least || least - -one != INT_MIN + 1;
}
