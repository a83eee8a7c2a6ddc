        .globl main
first:  movl 4(%esp), %esi
        movl %esi, %eax
        ret                             # finding: callee-saved
main:   pushl $9
        call first
        addl $4, %esp
        ret
