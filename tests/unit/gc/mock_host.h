// A stand-in for the VM: a few classes, arrays of roots, and threads that stop when they next enter the collector.
// The heap is set up once in a process, so every test relies on Check running it in a process of its own.
#pragma once

#include <check.h>
#undef fail // A macro of Check has the name of a function in support/base.h.

#include "gc/access.h"
#include "gc/events.h"
#include "gc/host.h"

enum { MOCK_ROOT_COUNT = 256 };

// A Node has an id and two references. A Reference has the JDK's fields. A Mirror has one reference and then a tail.
enum { NODE_ID = 8, NODE_LEFT = 16, NODE_RIGHT = 24, NODE_SIZE = 32 };
enum { REFERENCE_REFERENT = 8, REFERENCE_NEXT = 16, REFERENCE_DISCOVERED = 24, REFERENCE_TIMESTAMP = 32 };
enum { MIRROR_FIELD = 16, MIRROR_TAIL = 24 };

// `roots` stands for the threads' stacks.
extern Object *roots[MOCK_ROOT_COUNT];
extern Root global_root, weak_roots[MOCK_ROOT_COUNT], pending_references;

static inline Object *get_weak(void) { return root_peek_weak(&weak_roots[0]); }
static inline Object *set_weak(Object *object) { return root_store(&weak_roots[0], object), object; }
static inline Object *first_pending(void) { return root_load(&pending_references); }

extern __thread Mutator mutator;
extern GcOptions mock_options; // As gc_initialize left them.
extern _Atomic unsigned pauses, young_pauses, mixed_pauses,
    full_pauses;                            // A mixed or counting pause is a young one too.
extern _Atomic unsigned promotion_failures; // Or evacuation failures.
extern int64_t soft_clock;

// A collector with a reference width and a number of workers. configurations.c has the table.
typedef struct {
    const char *collector;
    bool narrow;
    unsigned workers;
    bool has_young;          // A young collection is less than a full one.
    bool moves_concurrently; // It moves objects beside the program, in regions that it counts whole.
    bool has_lines;          // It reuses memory by the line, and clears references only in a trace.
    const char *marking;     // The name of its concurrent marking phase, or NULL.
} Configuration;

extern Configuration *configurations;

// Fills that table, for the collector of that name or, with NULL, for all.
void mock_choose_configurations(const char *only);

// Loop tests run over those that have concurrent cycles, those that free memory, or all. That is the table's order.
int mock_concurrent_configurations(void);
int mock_collecting_configurations(void);
int mock_moving_configurations(void); // They follow the first of those.
int mock_configurations(void);
bool mock_has_collector(const char *name);

// Both give a heap of fixed size that is verified around every collection.
GcOptions mock_configuration(int index, size_t heap_size);
GcOptions mock_options_for(const char *collector, bool narrow, size_t heap_size);

// Starts the heap and attaches the calling thread.
void mock_start(GcOptions options);
void mock_attach(void);
void mock_detach(void);

// A safepoint.
void mock_poll(void);

// ---- Concurrent cycles, in step with the test (cycles.c) ----

typedef enum { BEFORE_MARKING, AFTER_MARKING } CyclePoint;

// As mock_start, for a configuration with cycles. None starts unasked while the heap has room.
void mock_start_with_cycles(int configuration, GcOptions options);

// Starts a cycle and holds its thread at that end of the concurrent marking. No pause can run until it is released.
void cycle_run_to(CyclePoint point);
void cycle_release(void);

// Releases the cycle and waits for its end.
void cycle_finish(void);

// How many concurrent markings have ended.
unsigned cycle_count(void);

static inline void cycle_run(void) {
    cycle_run_to(BEFORE_MARKING);
    cycle_finish();
}

// ---- Objects ----

// These may collect, and return NULL when the heap is exhausted.
Object *new_node(int64_t id);
Object *new_bytes(int32_t length);
Object *new_array(int32_t length);
Object *new_instance(const Shape *shape);
// Defines a class that can be unloaded, and returns an instance. Unloading it clears `plugin_mirror`.
Object *new_plugin(void);
extern Root plugin_mirror;

Object *new_mirror(uint32_t tail_references);
Object *new_reference(ReferenceStrength strength, Object **referent_root);

static inline int64_t *long_field(Object *object, size_t offset) { return (int64_t *)((char *)object + offset); }
static inline int64_t node_id(Object *node) { return *long_field(node, NODE_ID); }
static inline Object *get_field(Object *object, size_t offset) { return access_load(object_slot(object, offset)); }
static inline void set_field(Object *object, size_t offset, Object *value) {
    access_store(object_slot(object, offset), value);
}

// Puts a new node at the front of the list that `root` holds. Returns false when the heap is exhausted.
bool push_node(Object **root, int64_t id);

// Checks that the list has the ids from `count - 1` down to 0.
void check_list(Object *list, int64_t count);

static inline void collect_full(void) { gc_collect(&mutator, GC_CAUSE_SYSTEM_GC); }
static inline void collect_young(void) { gc_collect_young(&mutator, GC_CAUSE_SYSTEM_GC); }

// Runs `body` in a child process, and checks how that ends and that its output matches an extended regular expression.
// `status` is as a shell reports it: 128 plus the signal's number for a process that was killed.
void check_process(void (*body)(int argument), int argument, int status, const char *pattern);

// As ck_assert, which is too slow for inner loops because it tells Check's runner of every success.
#define REQUIRE(condition) ((condition) ? (void)0 : (void)({ ck_abort_msg("Assertion '%s' failed", #condition); }))

TCase *access_tests(void), *graph_tests(void), *thread_tests(void), *allocation_tests(void), *reference_tests(void),
    *serial_tests(void), *verifier_tests(void), *option_tests(void), *log_tests(void), *concurrent_tests(void),
    *g1_tests(void), *free_list_tests(void), *phase_tests(void), *stall_tests(void), *ref_count_tests(void),
    *pin_tests(void), *sizing_tests(void), *lxr_tests(void);
