        .globl main
main:   pushq %rbx
        movl $32, %edi
        call malloc
        movq %rax, %rbx
        movq %rax, %rdi
        call free
        movl 24(%rbx), %eax             # finding: use-after-free
        popq %rbx
        ret
