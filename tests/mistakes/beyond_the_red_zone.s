        .globl main
main:   movq $1, -136(%rsp)             # finding: below-stack
        xorl %eax, %eax
        ret
