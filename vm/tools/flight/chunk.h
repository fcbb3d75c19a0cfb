// Writing events.
//
// A file is a row of *chunks*, each complete in itself: its events, the constants that those name by number (threads,
// stack traces, methods, classes), and the types. So to bound a recording is to drop its oldest chunks, and recordings
// that run at the same time share theirs. Chunks stay in memory until a recording is dumped.
#pragma once

#include "vm/stack/frames.h"
#include "vm/tools/flight/metadata.h"

enum { DEEPEST_TRACE = 256 };

typedef enum { FRAME_INTERPRETED, FRAME_COMPILED, FRAME_INLINED, FRAME_NATIVE, FRAME_KINDS } FrameKind;

// A stack without its hidden frames. It keeps no class alive, so it must be written before the next safepoint.
typedef struct {
    uint32_t depth;
    bool is_truncated;
    struct TraceFrame {
        const Method *method;
        uint32_t bci, kind;
    } frames[DEEPEST_TRACE];
} Trace;

// The first starts the trace anew. Unless the iterator thaws frames, they take no lock and no memory, so a signal's
// handler can use them. If it leaves frozen frames out, the trace counts as truncated, and they return its barrier.
Frame *trace_record(Trace *trace, JavaFrame top);
Frame *trace_append(Trace *trace, JavaFrame top);

// The Java thread that is running on a record: its own, or the virtual one that it carries.
static inline Object *running_on(const Thread *thread) { return thread->mount ? thread->current : thread->object; }

// ---- One event. Between the first and the last of these the caller holds a lock, and must reach no safepoint. ----

// Times are on the monotonic clock. Returns false if nothing is being recorded.
bool event_begin(FlightType type, int64_t start);
void event_number(int64_t number);
void event_text(const char *text);
// Each may be NULL. The thread stands still, or is the caller.
void event_thread(const Thread *target);
void event_thread_as(const Thread *target, Object *object); // With the Java thread that was running on it.
void event_class(const Class *class);
void event_method(const Method *method);
void event_trace(const Trace *trace);
void event_end(void);

// ---- Chunks. ----

typedef struct Chunk {
    Buffer bytes;
    int64_t end; // On the monotonic clock.
    unsigned holders;
} Chunk;

// The chunks that one recording has kept, oldest first.
typedef struct ChunkList {
    VECTOR(Chunk *) chunks;
    size_t size, most_size;
    int64_t most_age; // In nanoseconds, or zero.
    struct ChunkList *next;
} ChunkList;

// From now on the list gets each chunk; and no longer, after the present one.
void chunks_subscribe(ChunkList *list);
void chunks_unsubscribe(ChunkList *list);

// Ends the present chunk, and returns a list of its own with what `list` has now.
ChunkList chunks_copy(const ChunkList *list);
void chunks_release(ChunkList *list);

// The addresses of classes that are being unloaded will come to mean others.
void chunk_forget_classes(void);
