// The file /tmp/hsperfdata_USER/PID, by which jps finds a VM and from which jstat reads it.
//
// The VM and its readers map the same pages. So to publish a figure is one store, and a reader costs the VM nothing.
// The file is a prologue and then entries, each with its own name, type and unit: version 2.0 of HotSpot's format.
#pragma once

#include "support/base.h"

// Where clients look for a VM's files, whatever java.io.tmpdir says.
#define CLIENTS_FOLDER "/tmp"
#define ATTACH_SOCKET_PATTERN CLIENTS_FOLDER "/.java_pid%d"

typedef enum { UNIT_NONE = 1, UNIT_BYTES, UNIT_TICKS, UNIT_EVENTS, UNIT_TEXT, UNIT_HERTZ } CounterUnit;

// Also removes what dead processes have left. Returns false if no private file can be made, as in a full /tmp.
bool counters_file_create(void);

// The place of the number with this name, which starts as zero if it is new.
int64_t *counters_file_number(const char *name, CounterUnit unit);

// Sets a text. Its first call reserves `room` bytes, and the text is cut to fit.
void counters_file_set_text(const char *name, const char *text, size_t room);

// Readers wait for this.
void counters_file_open_to_readers(void);

void counters_file_remove(void);
