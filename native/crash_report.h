// What gari says when the processor stops it.
#pragma once

void crash_report_install(void);
