section .data
message: db "hi there", 10

section .text
print:
    push ebp
    mov ebp, esp
    mov eax, 4
    mov ebx, 1
    mov ecx, [ebp + 8]
    mov edx, [ebp + 12] ; @show
    int 0x80
    pop ebp
    ret

_start:
    push 9
    push message
    call print
    mov eax, 1
    int 0x80
