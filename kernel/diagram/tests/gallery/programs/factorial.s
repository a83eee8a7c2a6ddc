factorial:
    pushq %rbx
    movq %rdi, %rbx
    movl $1, %eax
    cmpq $1, %rdi
    jle done
    leaq -1(%rdi), %rdi
    call factorial
    imulq %rbx, %rax
done:
    popq %rbx
    ret

main:
    pushq %rbp
    movq %rsp, %rbp
    subq $16, %rsp
    movl $3, -4(%rbp)
    movl -4(%rbp), %edi
    call factorial
    movq %rax, answer(%rip)
    leave
    ret

    .data
answer:
    .quad 0
