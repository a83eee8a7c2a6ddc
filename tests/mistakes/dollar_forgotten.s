        .globl main
main:   movq 5, %rax                    # finding: bad-address
        ret
