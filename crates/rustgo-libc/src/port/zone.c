// The variables that tzset sets. They describe the coming year as it looks at the first call.

#define _GNU_SOURCE
#include <time.h>

char *tzname[2];
long timezone;
int daylight;

__attribute__((constructor(101))) static void start(void) {
	time_t when = time(0);
	for (int month = 0; month < 12; month++, when += 30 * 24 * 3600) {
		struct tm fields;
		localtime_r(&when, &fields);
		int summer = fields.tm_isdst > 0;
		tzname[summer] = (char *)fields.tm_zone;
		daylight |= summer;
		if (!summer)
			timezone = -fields.tm_gmtoff;
	}
	for (int i = 0; i < 2; i++)
		tzname[i] = tzname[i] ? tzname[i] : tzname[!i];
}
