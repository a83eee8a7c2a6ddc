#include "check.h"
int shared = 5;

__asm__(".text\n"
        "forty_two: movl $42, %eax\n"
        "ret");
int forty_two(void);

static unsigned high_product(unsigned a, unsigned b) {
    unsigned low, high;
    __asm__("mull %3" : "=a"(low), "=d"(high) : "0"(a), "rm"(b) : "cc");
    return high;
}

#ifdef __x86_64__
#define POINTER_REGISTER(name) __asm__("r" name)
#else
#define POINTER_REGISTER(name) __asm__("e" name)
#endif

static void named_registers(void) {
    register char *stack POINTER_REGISTER("sp"), *frame POINTER_REGISTER("bp");
    CHECK(frame == __builtin_frame_address(0) && stack < frame && frame - stack < 100);
    register int total __asm__("ebx") = 5;
    __asm__("addl $2, %ebx");
    CHECK(total == 7);
}

int main(void) {
    int a = 1, b = 2, sum, list[3] = {1, 2, 3}, index = 2;
    char is_less;
    __asm__("nop");
    __asm__("movl %1, %0; addl %2, %0" : "=&r"(sum) : "r"(a), "r"(b));
    CHECK(sum == 3);
    __asm__ volatile("addl %[step], %[total]" : [total] "+r"(sum) : [step] "i"(10));
    __asm__("incl %0" : "+m"(a));
    __asm__("addl %1, %0" : "+m"(list[index]) : "r"(sum));
    __asm__("movl %1, %%ebx; addl %%ebx, %0" : "+r"(b) : "m"(shared) : "ebx");
    __asm__("cmpl %2, %1; setl %0" : "=q"(is_less) : "r"(a), "g"(b));
    CHECK(sum == 13 && a == 2 && list[2] == 16 && b == 7 && is_less);
    __asm__("xchgb %b0, %h0; jmp skip%=; ud2; skip%=:" : "+Q"(b));
    CHECK(b == 0x700 && high_product(1u << 31, 6) == 3 && forty_two() == 42);
    named_registers();
    return failures;
}
