        .globl main
main:   pushq %rbp
        movq %rsp, %rbp
        movq $5, 8(%rbp)
        popq %rbp
        ret                             # finding: return-address
