        .globl main
twice:  movq %rdi, %r12
        leaq (%r12,%r12), %rax
        ret                             # finding: callee-saved
main:   subq $8, %rsp
        movl $4, %edi
        call twice
        addq $8, %rsp
        ret
