        .globl main
main:   subq $24, %rsp
        movl 12(%rsp), %eax
        addl $1, %eax                   # finding: uninitialized
        addq $24, %rsp
        ret
