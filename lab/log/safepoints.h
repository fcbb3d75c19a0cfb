// The line that ends a safepoint. Up to JDK 12, and since JDK 13 and in gari:
//
//     Total time for which application threads were stopped: 0.0021 seconds, Stopping threads took: 0.0001 seconds
//     Safepoint "G1CollectFull", Time since last: 9 ns, Reaching safepoint: 7 ns, At safepoint: 52 ns, Total: 59 ns
//
// Early versions lack the time to stop the threads, and late ones have more fields.
#pragma once

#include "lab/log/builder.h"

#define STOPPED_TIME "Total time for which application threads were stopped: "

// The text starts like one of the two.
void safepoint_read(Builder *builder, const char *text);
