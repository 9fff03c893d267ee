// How Go finds the Windows routines, on either architecture.

GLOBL noGoroutine<>(SB), NOPTR, $32

DATA ·detourAddress(SB)/8, $detour<>(SB)
GLOBL ·detourAddress(SB), NOPTR, $8
DATA ·watcherAddress(SB)/8, $watcher<>(SB)
GLOBL ·watcherAddress(SB), NOPTR, $8
DATA systemClosure<>(SB)/8, $system<>(SB)
GLOBL systemClosure<>(SB), RODATA, $8
DATA ·system(SB)/8, $systemClosure<>(SB)
GLOBL ·system(SB), NOPTR, $8
