// FUNC_VALUE makes a Go func variable call a routine with the register ABI.
#define FUNC_VALUE(variable, closure, routine) \
	DATA  closure(SB)/8, $routine(SB);  \
	GLOBL closure(SB), RODATA, $8;      \
	DATA  variable(SB)/8, $closure(SB); \
	GLOBL variable(SB), NOPTR, $8

// The bounds of a Windows thread's stack, in its environment block.
#define TEB_BASE 0x8
#define TEB_LIMIT 0x10
#define TEB_DEALLOCATION 0x1478
