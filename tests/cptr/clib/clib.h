#include <stdint.h>

typedef struct {
	int64_t id;
	double weight;
} item;

void count_call(void);
int64_t calls_counted(void);
void store1(int64_t *out);
void store2(int64_t *out, uintptr_t a);
void store3(int64_t *out, uintptr_t a, uintptr_t b);
void add_args(const uint32_t *args, uint32_t *sum);
void follow(int64_t **indirect, int64_t *out);
void fill_room(int64_t *out);
void use_stack(const int64_t *bytes, int64_t *out);
void big_frame(int64_t *out);
void use_libc(char *text);
void set_errno(void);
void get_errno(int64_t *out);
void handle_exception(int64_t *out);
void store_caller(uintptr_t *out);
void call_go(int64_t *out);
void spin(const int64_t *rounds, int64_t *out);
void await(volatile int32_t *state);
typedef struct {
	int32_t *state;
	char *text;
} errand;
void run_errand(errand *e, int64_t *out);
char *await_text(int32_t *state, errand e);
void crash(int64_t *null);

uint32_t add(uint32_t a, uint32_t b);
item scale(item in, float by);
double _Complex conjugate(double _Complex z, float _Complex w);
void *offset(char *p, int64_t by);

// cgo cannot name a variadic function.
extern void *const format_address;
