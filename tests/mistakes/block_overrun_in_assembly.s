        .globl main
main:   subq $8, %rsp
        movl $16, %edi
        call malloc
        movq $1, 16(%rax)               # finding: out-of-bounds
        movq %rax, %rdi
        call free
        addq $8, %rsp
        ret
