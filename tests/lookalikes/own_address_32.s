        .globl main
thunk:  movl (%esp), %ebx
        ret
pops_arguments:
        movl 4(%esp), %eax
        ret $4
main:   pushl %ebx
        call thunk
        call 1f
1:      popl %ecx
        pushl $0
        call pops_arguments
        popl %ebx
        ret
