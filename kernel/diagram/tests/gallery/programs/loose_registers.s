    movl $7, %eax
    addl $5, %eax
