# Directives whose corners are easy to get wrong. The data is printed as it stands.
	.data
first:	.rept 3
	.byte 'a'
	.exitm
	.endr
	.irp unused
	.byte 'b'
	.endr
	.ifnes "a,b", "a,b"
	.byte '?'
	.endif
	.byte changing
	.set changing, 'c'
	.set changing, 'd'
	.byte changing
	.octa 0145, 'e' + 1, 0x4142434445464748494a4b4c4d4e4f50
last:
	.text
	.globl _start
_start:	movl $1, %eax
	movl $1, %edi
	leaq first(%rip), %rsi
	movl $last - first, %edx
	syscall
	movl $60, %eax
	xorl %edi, %edi
	syscall
