// The commands about the heap. None allocates in it, so all work when it is full.
#include <sys/stat.h>
#include <unistd.h>

#include "gc/monitoring.h"
#include "support/clock.h"
#include "support/output_file.h"
#include "support/printable.h"
#include "vm/classes/modules.h"
#include "vm/diagnostics/explain.h"
#include "vm/diagnostics/heap_dump.h"
#include "vm/diagnostics/snapshot.h"
#include "vm/options/options.h"
#include "vm/threads/safepoint.h"
#include "vm/tools/commands/command.h"

static void collect(Invocation *invocation) { gc_collect(&invocation->thread->mutator, GC_CAUSE_DIAGNOSTIC_COMMAND); }

static void print_usage(FILE *out, const char *indent, const char *name, HeapUsage usage) {
    fprintf(out, "%s%-24s total %zuK, used %zuK", indent, name, usage.committed / KB, usage.used / KB);
    fprintf(out, usage.max && usage.max != SIZE_MAX ? ", max %zuK\n" : "\n", usage.max / KB);
}

static void describe_heap(Invocation *invocation) {
    AUTO_FREE char *title = text_format("%s heap", gc_collector_name(options.gc.collector));
    print_usage(invocation->out, " ", title, gc_usage());
    size_t count = monitoring_heap_pool_count();
    for (size_t i = 0; i < count; i++)
        print_usage(invocation->out, "  ", monitoring_description()->pools[i].name, monitoring_pool(i).now);
    print_usage(invocation->out, " ", "Metaspace", monitoring_pool(count).now);
}

static void explain(Invocation *invocation) {
    safepoint_stop_world(invocation->thread, "ExplainHeap");
    explain_heap(invocation->out, false);
    safepoint_resume_world();
}

bool command_dump_heap(FILE *out, const char *path, bool live_only) {
    fprintf(out, "Dumping heap to %s ...\n", path);
    fflush(out);
    int64_t start = clock_monotonic();
    AUTO_FREE char *reason = heap_dump_write_stopped(path, live_only);
    int64_t millis = (clock_monotonic() - start) / NANOS_PER_MILLI;
    struct stat status;
    if (reason)
        fprintf(out, "Unable to create %s: %s\n", path, reason);
    else if (stat(path, &status) == 0)
        fprintf(out, "Heap dump file created [%ld bytes in %ld.%03ld secs]\n", status.st_size, millis / 1000,
                millis % 1000);
    return !reason;
}

static void dump(Invocation *invocation) {
    AUTO_FREE char *path = output_file_name(command_text(invocation, "filename"));
    struct stat status;
    if (command_number(invocation, "-overwrite") && lstat(path, &status) == 0 && S_ISREG(status.st_mode)) unlink(path);
    safepoint_stop_world(invocation->thread, "HeapDumper");
    invocation->has_failed = !command_dump_heap(invocation->out, path, !command_number(invocation, "-all"));
    safepoint_resume_world();
}

// ---- The histogram. ----

typedef struct {
    const Class *class;
    size_t count, bytes;
} Row;

typedef struct {
    bool live_only;
    Snapshot snapshot;
    Map row_numbers; // By class, from 1.
    VECTOR(Row) rows;
} Histogram;

static void count_objects(void *context) {
    Histogram *histogram = context;
    snapshot_take(&histogram->snapshot, histogram->live_only);
    for (size_t number = 1; number <= histogram->snapshot.objects.count; number++) {
        Object *object = snapshot_object(&histogram->snapshot, number);
        size_t row = (size_t)map_get(&histogram->row_numbers, object_class(object));
        if (!row) {
            VECTOR_PUSH(&histogram->rows, (Row){.class = object_class(object)});
            map_put(&histogram->row_numbers, object_class(object), (void *)(row = histogram->rows.count));
        }
        histogram->rows.items[row - 1].count++;
        histogram->rows.items[row - 1].bytes += object_size(object);
    }
}

static int compare_rows(const void *a, const void *b) {
    const Row *first = a, *second = b;
    if (first->bytes != second->bytes) return first->bytes < second->bytes ? 1 : -1;
    return strcmp(first->class->name, second->class->name);
}

static void print_rows(FILE *out, Row *rows, size_t count) {
    qsort(rows, count, sizeof *rows, compare_rows);
    fputs(" num     #instances         #bytes  class name (module)\n"
          "-------------------------------------------------------\n",
          out);
    Row total = {0};
    for (size_t i = 0; i < count; i++) {
        AUTO_FREE char *name = printable_text(class_java_name(rows[i].class));
        const char *module = module_name(rows[i].class->module), *version = module_version(rows[i].class->module);
        fprintf(out, "%4zu: %13zu  %13zu  %s", i + 1, rows[i].count, rows[i].bytes, name);
        if (module) fprintf(out, " (%s%s%s)", module, version ? "@" : "", version ? version : "");
        fputc('\n', out);
        total.count += rows[i].count;
        total.bytes += rows[i].bytes;
    }
    fprintf(out, "Total %13zu  %13zu\n", total.count, total.bytes);
}

// A class may be unloaded once the world goes on, so the rows are printed before.
static void print_histogram(Invocation *invocation) {
    Histogram histogram = {.live_only = !command_number(invocation, "-all")};
    safepoint_stop_world(invocation->thread, "HeapInspection");
    if (allocation_attempt(count_objects, &histogram))
        print_rows(invocation->out, histogram.rows.items, histogram.rows.count);
    else
        command_fail(invocation, "There is too little memory outside the heap to count its objects.");
    safepoint_resume_world();
    snapshot_release(&histogram.snapshot);
    map_release(&histogram.row_numbers);
    free(histogram.rows.items);
}

#define STOPS "High: it stops the world for a time that grows with the live objects."
#define ALL \
    { "-all", "Also take what only weak and phantom references lead to", TYPE_BOOLEAN }
#define PARALLEL \
    { "-parallel", "Has no effect: one thread does the work", TYPE_STRING }

const Command gc_commands[] = {
    {"GC.run", "Collect the whole heap.", "Medium: it depends on the heap and the collector.", .run = collect},
    {"GC.heap_info", "Print how much of the heap and of each pool is in use.", "Low", .run = describe_heap},
    {"GC.explain", "Say what fills the heap, and what keeps it alive.", STOPS, .run = explain},
    {"GC.class_histogram", "Count the live objects of each class.", STOPS, print_histogram,
     .parameters = {ALL, PARALLEL}},
    {"GC.heap_dump", "Write the heap to an HPROF file.", STOPS, dump, .is_local = true,
     .parameters = {{"filename", "The file; %p is the process id", .is_positional = true, .is_mandatory = true},
                    ALL,
                    PARALLEL,
                    {"-overwrite", "Replace the file if it exists", TYPE_BOOLEAN}}},
    {0},
};
