// What a fault handler is told, on either architecture.

#ifdef GOOS_windows
#define POINTERS_RECORD 0
#define POINTERS_CONTEXT 8
#define RECORD_CODE 0
#define RECORD_ADDRESS 40 // ExceptionInformation[1]
#define TEB_BASE 0x08
#define TEB_LIMIT 0x10
#define TEB_DEALLOCATION 0x1478
#endif

// A signal came from an instruction, and not from a process, when its si_code
// is from 1 to CODE_LAST. macOS gives no reliable code.
#define INFO_CODE 8
#define CODE_LAST 0xffff

#ifdef GOOS_linux
#define INFO_ADDRESS 16
#else
#define INFO_ADDRESS 24
#endif
