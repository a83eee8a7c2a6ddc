        .globl main
work:   pushq %rbx
        pushq %rbp
        popq %rbx
        popq %rbp
        ret                             # finding: callee-saved
main:   pushq %rbx
        movl $1, %ebx
        call work
        popq %rbx
        ret
