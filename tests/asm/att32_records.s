# 32-bit system calls, a file of records, and constants from an included file.
	.include "linux32.inc"
	.equ RECORD_NAME, 0
	.equ RECORD_AGE, 12
	.equ RECORD_SIZE, 16

	.section .data
file_name:
	.ascii "people.dat\0"
first:
	.ascii "Ada\0"
	.rept 8			# pad the name to 12 bytes
	.byte 0
	.endr
	.long 36
second:
	.asciz "Grace"
	.space second + RECORD_AGE - .
	.long 85
newline: .byte '\n'

	.section .bss
	.lcomm record, RECORD_SIZE
	.lcomm digits, 12
	.comm descriptor, 4

	.section .text
	.globl _start
_start:
	movl %esp, %ebp
	movl $SYS_OPEN, %eax
	movl $file_name, %ebx
	movl $03101, %ecx	# create, truncate, append, write only
	movl $0666, %edx
	int $LINUX_SYSCALL
	movl %eax, descriptor
	movl $SYS_WRITE, %eax
	movl descriptor, %ebx
	movl $first, %ecx
	movl $2 * RECORD_SIZE, %edx
	int $LINUX_SYSCALL
	movl $SYS_CLOSE, %eax
	int $LINUX_SYSCALL

	movl $SYS_OPEN, %eax
	movl $file_name, %ebx
	xorl %ecx, %ecx
	int $LINUX_SYSCALL
	movl %eax, descriptor
next_record:
	movl $SYS_READ, %eax
	movl descriptor, %ebx
	movl $record, %ecx
	movl $RECORD_SIZE, %edx
	int $LINUX_SYSCALL
	cmpl $RECORD_SIZE, %eax
	jne finished
	pushl $RECORD_NAME + record
	call print
	addl $4, %esp
	incl record + RECORD_AGE
	pushl record + RECORD_AGE
	call print_number
	addl $4, %esp
	jmp next_record
finished:
	movl $SYS_UNLINK, %eax
	movl $file_name, %ebx
	int $LINUX_SYSCALL
	movl $1, %edi
	movl first + RECORD_AGE - 4(,%edi,4), %ebx
	movl $SYS_EXIT, %eax
	int $LINUX_SYSCALL

	.type print, @function
	.equ ST_STRING, 8
print:
	pushl %ebp
	movl %esp, %ebp
	pushl %ebx
	movl ST_STRING(%ebp), %ecx
	movl $-1, %edx
1:	incl %edx
	cmpb $0, (%ecx,%edx,1)
	jne 1b
	movl $STDOUT, %ebx
	movl $SYS_WRITE, %eax
	int $LINUX_SYSCALL
	popl %ebx
	leave
	ret

	.type print_number, @function
print_number:
	movl 4(%esp), %eax
	pushl %ebx
	leal digits+10, %ecx
	movw $'\n, (%ecx)
	movl $10, %ebx
1:	cltd
	idivl %ebx
	addb $'0', %dl
	decl %ecx
	movb %dl, (%ecx)
	testl %eax, %eax
	jnz 1b
	movb $' ', -1(%ecx); decl %ecx
	pushl %ecx; call print; popl %ecx
	popl %ebx
	ret
