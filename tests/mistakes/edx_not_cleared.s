        .globl main
main:   movl $100, %eax
        movl $9, %edx
        movl $7, %ecx
        divl %ecx                       # finding: divide-overflow
        ret
