// Writes events as the lines that HotSpot logs for every collector. A plan has a listener of its own, Collector.log,
// for the lines that describe its spaces and its concurrent work.
#pragma once

#include "gc/events.h"
#include "support/log.h"

void event_log(const Event *event);

// Writes one space's line of the heap summary at exit.
void event_log_space(const char *label, const struct SpaceSnapshot *space);

// The name with the cause, as in "Pause Young (Allocation Failure)". To be freed.
char *event_log_title(const Event *event);

// The name of a step, without and with its duration.
void event_log_start(LogTags tags, const Event *event);
void event_log_end(LogTags tags, const Event *event);

// In Shenandoah's form: the end of a step, with the heap's figures if it frees memory.
void event_log_concurrent_end(const Event *event);

// In ZGC's form: the start or the end of a collection or of a generation's part in it, what the program has allocated
// meanwhile, and the heap at exit.
void event_log_collection(LogTags tags, const Event *event);
void event_log_allocated(const char *prefix, const Event *event);
void event_log_heap_in_megabytes(const char *name, HeapUsage heap);

// For such a listener. Each passes over the events that are not its business.
void event_log_concurrent(LogTags tags, const Event *event);
void event_log_fragmentation(LogTags tags, const Event *event);
void event_log_free_list_heap(const Event *event);
