        .globl main
main:   pushl $10
        call putchar
        ret                             # finding: unbalanced-stack
