// The frames of hold and regain end in MaxPointers pointers. Go 1.24's linker
// knows a pointer map only by this prefix to its name.
DATA gclocals·held<>+0(SB)/4, $1
DATA gclocals·held<>+4(SB)/4, $const_MaxPointers
DATA gclocals·held<>+8(SB)/4, $0xffffff
GLOBL gclocals·held<>(SB), RODATA|NOPTR, $12

// With a literal 0, vet takes restoring the frame pointer for clobbering it.
#define NO_FRAME 0
