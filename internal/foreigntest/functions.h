#define EXPORT(name, function) DATA name(SB)/8, $function(SB); GLOBL name(SB), NOPTR, $8

EXPORT(·Dig, dig<>)
EXPORT(·Load, load<>)
EXPORT(·Illegal, illegal<>)
EXPORT(·Trap, trap<>)
EXPORT(·Divide, divide<>)
