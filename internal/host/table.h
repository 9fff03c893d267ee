// Every routine of the table is entered from foreign code, so it is the top
// frame for Go's unwinder and makes its own frame, if any.
#define FOREIGN NOSPLIT|NOFRAME|TOPFRAME

DATA ·functions+8(SB)/8, $map<>(SB)
DATA ·functions+16(SB)/8, $unmap<>(SB)
DATA ·functions+24(SB)/8, $discard<>(SB)
DATA ·functions+32(SB)/8, $remap<>(SB)
DATA ·functions+40(SB)/8, $clock<>(SB)
DATA ·functions+48(SB)/8, $random<>(SB)
DATA ·functions+56(SB)/8, $wake<>(SB)
GLOBL ·functions(SB), NOPTR, $64
