# GNU's Intel syntax, where a bare name is the variable and OFFSET gives its address.
	.intel_syntax noprefix
	.equ STDOUT, 1
	.data
greeting: .ascii "hello from intel\n"
length = . - greeting
total:	.quad 0
small:	.byte -3, 4
items:	.long 10, 20, 30, 40
half:	.double 0.5
	.text
	.global _start
_start:
	mov eax, 1
	mov edi, STDOUT
	lea rsi, greeting[rip]
	mov edx, length
	syscall
	mov eax, 1
	mov rsi, offset greeting + 6
	mov rdx, OFFSET FLAT:length - 6
	syscall
	xor ecx, ecx
again:	mov eax, DWORD PTR items[0+rcx*4]
	add total, rax
	add eax, [items + 4*rcx]
	inc rcx
	cmp rcx, (2 shl 1) and 7
	jb short again
	movsx rax, byte ptr [rip + small]
	add rax, qword ptr total
	push rax
	mov rbp, rsp
	add rbp, 16
	cvtsi2sd xmm0, QWORD PTR -16[rbp]
	mulsd xmm0, half[rip]
	cvttsd2si edi, xmm0
	lea rbx, [rip+leave_now]
	mov [rsp], rbx
	call [QWORD PTR [rsp]]
leave_now:
	push 60
	pop rax
	syscall
