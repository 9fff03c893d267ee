// Every routine of the table is entered from foreign code, so it is the top
// frame for Go's unwinder and makes its own frame, if any.
#define FOREIGN NOSPLIT|NOFRAME|TOPFRAME

DATA ·functions+(8*const_mapIndex)(SB)/8, $map<>(SB)
DATA ·functions+(8*const_unmapIndex)(SB)/8, $unmap<>(SB)
DATA ·functions+(8*const_discardIndex)(SB)/8, $discard<>(SB)
DATA ·functions+(8*const_remapIndex)(SB)/8, $remap<>(SB)
DATA ·functions+(8*const_clockIndex)(SB)/8, $clock<>(SB)
DATA ·functions+(8*const_randomIndex)(SB)/8, $random<>(SB)
DATA ·functions+(8*const_wakeIndex)(SB)/8, $wake<>(SB)
GLOBL ·functions(SB), NOPTR, $(8*const_functionCount)
