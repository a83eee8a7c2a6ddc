twice:
    pushq %rbp
    movq %rsp, %rbp
    leal (%rdi,%rdi), %eax
    popq %rbp
    ret # @show

main:
    movl $4, %edi
    call twice
    ret
