// The names of HotSpot's -XX flags that gari accepts and does not heed, so that a launch script written for HotSpot
// starts. They are listed, and not matched by a pattern, so that a typing error is still caught. NULL ends each list.
#pragma once

// These tune parts that gari does not have, such as the class-data archive. No program can tell.
extern const char *const hotspot_inner_flags[];

// These change the code that HotSpot's compilers make, and so what a benchmark measures.
extern const char *const hotspot_compiler_flags[];

// These tune HotSpot's collectors.
extern const char *const hotspot_collector_flags[];

// These ask for a report, or for something else that a user would see.
extern const char *const hotspot_visible_flags[];
