        .globl main
leaf:   leal 1(%rdi), %eax
        ret
two_results:
        movl $1, %eax
        movl $2, %edx
        ret
main:   pushq %rax
        movl $5, %ecx
        movl $1, %edi
        call leaf
        addl %ecx, %edi
        movl $0, %edx
        call two_results
        leal -8(%rdi,%rdx), %eax
        popq %rcx
        ret
