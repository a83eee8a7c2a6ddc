    pushq $5
    movl $300, %ecx
    pushq %rcx
    movb $-1, %dl
    popq %rax
    subq (%rsp), %rax
    cvtsi2sd %rax, %xmm0
