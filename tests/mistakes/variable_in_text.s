        .globl main
count:  .long 0
main:   incl count(%rip)                # finding: read-only
        ret
