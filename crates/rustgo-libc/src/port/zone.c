// The variables that tzset sets. They describe the coming year as it looks at the call.

#define _GNU_SOURCE
#include <time.h>

char *tzname[2];
long timezone;
int daylight;

extern void (*rustgo_on_tzset)(void);

static void describe(void) {
	char *names[2] = {0};
	time_t when = time(0);
	for (int month = 0; month < 12; month++, when += 30 * 24 * 3600) {
		struct tm fields;
		localtime_r(&when, &fields);
		int summer = fields.tm_isdst > 0;
		names[summer] = (char *)fields.tm_zone;
		if (!summer)
			timezone = -fields.tm_gmtoff;
	}
	daylight = names[1] != 0;
	for (int i = 0; i < 2; i++)
		tzname[i] = names[i] ? names[i] : names[!i];
}

__attribute__((constructor(101))) static void start(void) {
	rustgo_on_tzset = describe;
	describe();
}
