        .globl main
helper: ret
main:   pushq %rbp
        movq %rsp, %rbp
        movl $7, -20(%rbp)
        call helper
        movl -20(%rbp), %eax            # finding: below-stack
        popq %rbp
        ret
