/* Little but floating point, and none of it exact: the Mandelbrot set, N points wide. */
#include <stdio.h>

#ifndef N
#define N 500
#endif

static int passes_before_escape(double real, double imaginary)
{
    double x = 0, y = 0;
    int passes = 0;

    while (x * x + y * y <= 4.0 && passes < 200) {
        double next = x * x - y * y + real;
        y = 2 * x * y + imaginary;
        x = next;
        passes++;
    }
    return passes;
}

int main(void)
{
    unsigned sum = 0;

    for (int row = 0; row < N * 2 / 3; row++)
        for (int column = 0; column < N; column++)
            sum += passes_before_escape(column * 3.0 / N - 2.0, row * 3.0 / N - 1.0);

    printf("mandelbrot %u\n", sum);
    return 0;
}
