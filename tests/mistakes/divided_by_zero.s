        .globl main
main:   movl $100, %eax
        cltd
        xorl %ecx, %ecx
        idivl %ecx                      # finding: divide-by-zero
        ret
