        .globl main
square: movl 4(%esp), %edx
        movl %edx, %eax
        imull %edx, %eax
        ret
main:   movl $100, %edx
        pushl $3
        call square
        addl $4, %esp
        addl %edx, %eax                 # finding: caller-saved
        ret
