%ifndef PRINT32_INC
%define PRINT32_INC

%macro write 2
        mov     eax, 4
        mov     ebx, 1
        mov     ecx, %1
        mov     edx, %2
        int     80h
%endmacro

print_string:
        pushad
        mov     edi, eax
        mov     esi, eax
        xor     al, al
        mov     ecx, -1
        repne   scasb
        lea     edi, [edi - 1]
        sub     edi, esi
        write   esi, edi
        popad
        ret

print_number:
        enter   16, 0
        pusha
        lea     edi, [ebp - 2]
        mov     word [edi], 10
        mov     ebx, 10
.digit: xor     edx, edx
        div     ebx
        or      dl, '0'
        dec     edi
        mov     [edi], dl
        test    eax, eax
        jnz     .digit
        xchg    eax, edi
        call    print_string
        popa
        leave
        ret
%endif
