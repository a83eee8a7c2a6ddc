        global _start
double: mov ecx, 1
        shl eax, cl
        ret
_start: mov ecx, 5
.next:  mov eax, ecx
        call double
        loop .next                      ; finding: caller-saved
        mov eax, 1
        int 0x80
