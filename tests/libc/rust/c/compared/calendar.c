#include "case.h"
#include <time.h>

static void say_fields(const struct tm *fields) {
	char text[200];
	strftime(text, sizeof text, "%a %A %b %B %c %C %D %e %F %g %G %I %j %k %-k %l %%l %p %P %r %T %u %U %V %w %W %x %y %z %Z", fields);
	say("%s %d", text, fields->tm_isdst);
}

// The tests choose a zone with summer time.
void calendar(void) {
	char text[40];
	struct tm fields, parsed = {0};
	time_t time = 1200000000 + below(900000000);
	say_fields(localtime_r(&time, &fields));
	say("%d %.24s", mktime(&fields) == time, ctime_r(&time, text));

	// Fields out of range, near noon so that no change of offset is met.
	fields.tm_mon += (int)below(40) - 20;
	fields.tm_mday += (int)below(200) - 100;
	fields.tm_hour = 12;
	fields.tm_isdst = (int)below(3) - 1;
	say("%ld", mktime(&fields));
	say_fields(&fields);

	time = (int64_t)draw() % 20000000000;
	say_fields(gmtime_r(&time, &fields));
	strftime(text, sizeof text, "%d %b %Y %H:%M:%S", &fields);
	char *rest = strptime(text, "%d %b %Y %T", &parsed);
	say("%d %d %.24s %g", rest && !*rest, timegm(&parsed) == time, asctime_r(&fields, text), difftime(time, 0));
	tzset();
	say("%s %s %ld %d %d", tzname[0], tzname[1], timezone, daylight, clock() != -1);
}
