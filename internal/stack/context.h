// What a fault handler is told, on either architecture.

// Go builds Linux's files for Android and macOS's for iOS, but its assembler defines only one name.
#ifdef GOOS_android
#define GOOS_linux
#endif
#ifdef GOOS_ios
#define GOOS_darwin
#endif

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
