        .globl main
divide: movl 4(%esp), %eax
        xorl %edx, %edx
        divl 8(%esp)
        ret
main:   movl $9, %edx
        pushl $4
        pushl $14
        call divide
        addl $8, %esp
        leal -5(%eax,%edx), %eax
        ret
