; cdecl calls into libc, x87 in NASM's spelling, and position-independent data.
[BITS 32]
%define argument(n) dword [ebp + 4 + 4*(n)]
%define local_sum   dword [ebp-4]
%ifidn __OUTPUT_FORMAT__, elf32
  %define cname(name) name
%else
  %define cname(name) _ %+ name
%endif

segment .data
format  db      "%d! = %d, root %.3f", 10, 0
four    dw      4
third   dq      0.333333333333
tiny    dd      -1.5e-3, 1.0
long_pi dt      3.14159265358979323846

segment .text
        extern  cname(printf), _GLOBAL_OFFSET_TABLE_
        global  cname(main):function
cname(main):
        push    ebp
        mov     ebp, esp
        push    ebx
        push    eax
        call    .here
.here:  pop     ebx
        add     ebx, _GLOBAL_OFFSET_TABLE_ + $$ - .here wrt ..gotpc
        sub     esp, 12
        push    dword 6
        call    factorial
        mov     [esp], eax
        fild    dword [esp]
        fsqrt
        fld     qword [third]
        fsubp   st1
        fld     tword [long_pi]
        fmul    to st1
        fdivrp  st1, st0
        fimul   word [four]
        fadd    dword [tiny]
        sub     esp, 20
        fstp    qword [esp]
        push    eax
        push    byte 6
        lea     eax, [ebx + format wrt ..gotoff]
        push    eax
        call    cname(printf)
        mov     ebx, [ebp - 4]
        xor     eax, eax
        leave
        ret

factorial:
        enter   4, 0
        mov     local_sum, 1
        cmp     argument(1), 1
        jbe     .done
        mov     eax, argument(1)
        dec     eax
        push    eax
        call    factorial
        pop     ecx
        imul    eax, argument(1)
        mov     local_sum, eax
.done:  mov     eax, local_sum
        leave
        retn
