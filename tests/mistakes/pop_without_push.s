        .globl main
main:   popq %rcx
        xorl %eax, %eax
        ret                             # finding: unbalanced-stack
