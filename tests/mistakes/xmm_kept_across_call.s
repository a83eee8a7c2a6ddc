        .globl main
main:   subq $8, %rsp
        movl $2, %eax
        cvtsi2sd %eax, %xmm3
        movl $10, %edi
        call putchar
        cvttsd2si %xmm3, %eax           # finding: caller-saved
        addq $8, %rsp
        ret
