        .globl main
main:   pushq %rbp
        pushq %rbx
        movl $10, %edi
        call putchar                    # finding: misaligned-call
        popq %rbx
        popq %rbp
        ret
