        global main
        section .bss
total:  resd 1
        section .text
store:  mov ebx, [esp + 4]
        mov [ebx], eax
        ret
main:   pusha
        xor eax, eax
        push total
        call store
        add esp, 4
        popa
        mov eax, [total]
        ret
