        .globl main
newline:
        movl $10, %edi
        jmp putchar
main:   call newline                    # finding: misaligned-call
        ret
