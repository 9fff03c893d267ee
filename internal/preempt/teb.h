// Offsets in a Windows thread's environment block.
#define TEB_BASE 0x8
#define TEB_LIMIT 0x10
#define TEB_LAST_ERROR 0x68
#define TEB_DEALLOCATION 0x1478
