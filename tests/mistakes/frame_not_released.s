        .globl main
main:   pushq %rbp
        movq %rsp, %rbp
        subq $16, %rsp
        movq $0, (%rsp)
        movq $0, 8(%rsp)
        popq %rbp
        ret                             # finding: unbalanced-stack
