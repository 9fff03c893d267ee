// Local time. Go knows the zone, so all that is here asks localtime_r.

#define _GNU_SOURCE
#include <time.h>
#include "time/time_impl.h"

enum { hour = 3600, day = 24 * hour };

static struct tm at(time_t time) {
	struct tm fields = {0};
	localtime_r(&time, &fields);
	return fields;
}

// The offset nearest to `time` of summer time, or of standard time.
static long offset_near(time_t time, int summer) {
	for (int step = 0; step < 26; step++) {
		struct tm fields = at(time + (step + 1) / 2 * (step % 2 ? -30 : 30) * day);
		if (fields.tm_isdst == summer)
			return fields.tm_gmtoff;
	}
	return at(time).tm_gmtoff + (summer ? hour : -hour);
}

time_t mktime(struct tm *fields) {
	time_t clock = __tm_to_secs(fields);
	// A time that a change of offset repeats or skips is read with the earlier offset.
	long offset = at(clock - day).tm_gmtoff;
	long later = at(clock - offset).tm_gmtoff;
	if (later != offset && at(clock - later).tm_gmtoff == later)
		offset = later;
	if (fields->tm_isdst >= 0)
		offset = offset_near(clock - offset, fields->tm_isdst > 0);

	time_t time = clock - offset;
	struct tm normal;
	if (!localtime_r(&time, &normal))
		return -1;
	*fields = normal;
	return time;
}

time_t timelocal(struct tm *fields) { return mktime(fields); }

const char *__tm_to_tzname(const struct tm *fields) { return fields->tm_zone ? fields->tm_zone : ""; }
