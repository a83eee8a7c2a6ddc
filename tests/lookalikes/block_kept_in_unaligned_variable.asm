        global main
        extern malloc
        section .data
name:   db "ab", 0
block:  dq 0
        section .text
main:   push rbp
        mov edi, 24
        call malloc
        mov [block], rax
        xor eax, eax
        pop rbp
        ret
