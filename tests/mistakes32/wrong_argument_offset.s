        .globl main
clear:  movl $0, (%esp)
        ret                             # finding: return-address
main:   pushl $1
        call clear
        addl $4, %esp
        ret
