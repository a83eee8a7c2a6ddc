// Floats are printed exactly, and ties go to the even digit.
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

int main(void) {
    const char *formats[] = {"f", ".0f", "#.0f", ".1f", "+012.3f", "-10.2F", "e", ".0e", "#.0E",
                             "015.4e", "g", ".0g", "#g", ".3G", ".17g", " 010g", "a", ".0a",
                             ".3A", "#020.1a", ".30f"};
    double values[] = {0, -0.0, 0.5, 1.5, 2.5, 0.05, 0.25, 9.9999999, 99999.95, 999999.4, 1e-4,
                       9.9999995e-5, 1e-5, 123456789, 1e15, 1e22, 1e23, 0.1, -1.0 / 3, DBL_MAX,
                       DBL_MIN, 5e-324, 1.9999999, INFINITY, -INFINITY, NAN};
    char format[32];
    for (int f = 0; f < sizeof formats / sizeof *formats; f++)
        for (int v = 0; v < sizeof values / sizeof *values; v++) {
            sprintf(format, "%%%s|", formats[f]);
            printf(format, values[v]);
            int last = strlen(formats[f]) - 1;
            sprintf(format, "%%%.*sL%c\n", last, formats[f], formats[f][last]);
            printf(format, (long double)values[v]);
        }
    printf("%.25Lf %Lg %Le %La\n", 1.0L / 3, LDBL_MAX, LDBL_MIN, 0.1L);
    printf("%.1100f\n", 5e-324);
    printf("%f %f %f %f %f %f %f %f %f %d %f\n", 1., 2., 3., 4., 5., 6., 7., 8., 9., 10, 11.);

    unsigned long long bits = 1;
    for (int i = 0; i < 300; i++) {
        double value;
        bits = bits * 6364136223846793005ULL + 1442695040888963407ULL;
        memcpy(&value, &bits, sizeof value);
        printf("%.*e %.*g %.*f\n", i % 20, value, i % 18, value, i % 9, (int)(bits >> 44) / 1024.0);
    }
}
