        .globl main
newline:
        subq $8, %rsp
        movl $10, %edi
        call putchar                    # finding: misaligned-call
        addq $8, %rsp
        ret
main:   call newline
        ret
