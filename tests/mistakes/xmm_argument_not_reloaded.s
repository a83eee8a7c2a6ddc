        .data
format: .asciz "%f\n"
half:   .double 0.5
        .text
        .globl main
main:   pushq %rbx
        movsd half(%rip), %xmm0
        leaq format(%rip), %rdi
        call puts
        leaq format(%rip), %rdi
        movl $1, %eax
        call printf                     # finding: caller-saved
        popq %rbx
        ret
