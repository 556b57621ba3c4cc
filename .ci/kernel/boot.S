// A boot sector that enters 64-bit mode, enables AVX-512 and calls the program at PROGRAM.

        .code16
        cli
        mov     $2, %al                 // address line 20
        out     %al, $0x92

        xor     %ax, %ax                // three empty page tables from 0x1000 on
        mov     %ax, %ds
        mov     %ax, %es
        mov     $0x1000, %di
        mov     $0x3000, %cx
        rep stosb
        movw    $0x2003, 0x1000         // they map the first 4 MB to itself
        movw    $0x3003, 0x2000
        movl    $0x000083, 0x3000
        movl    $0x200083, 0x3008
        mov     $0x1000, %eax
        mov     %eax, %cr3

        mov     $0x40620, %eax          // OSXSAVE, OSXMMEXCPT, OSFXSR, PAE
        mov     %eax, %cr4
        mov     $0xc0000080, %ecx       // EFER.LME
        rdmsr
        or      $0x100, %eax
        wrmsr
        lgdt    table_pointer
        mov     $0x80000033, %eax       // PG, NE, ET, MP, PE
        mov     %eax, %cr0
        ljmp    $8, $long_mode

        .code64
long_mode:
        xor     %ecx, %ecx
        xor     %edx, %edx
        mov     $0xe7, %eax             // the state of x87, SSE, AVX and AVX-512
        xsetbv
        mov     $0x400000, %esp
        mov     $PROGRAM, %eax
        call    *%rax
        hlt

table:  .quad   0, 0x00209a0000000000   // one 64-bit code segment
table_pointer:
        .word   15
        .long   table

        .org    510
        .word   0xaa55
