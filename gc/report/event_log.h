// Writes events as the lines that HotSpot logs for every collector. A collector adds a listener of its own for the
// lines that describe its spaces.
#pragma once

#include "gc/events.h"
#include "support/log.h"

void event_log(const Event *event);

// Writes one space's line of the heap summary at exit.
void event_log_space(const char *label, const struct SpaceSnapshot *space);

void event_log_fragmentation(LogTags tags, const Event *event);
