#include "vm/compiler/reports.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "support/clock.h"
#include "support/log.h"
#include "support/printable.h"
#include "vm/compiler/policy.h"
#include "vm/compiler/runtime/code_cache.h"
#include "vm/compiler/runtime/compiled_code.h"
#include "vm/options/options.h"
#include "vm/stack/backtrace.h"

typedef struct {
    const char *name;
    int64_t amount;
} Sum;

typedef VECTOR(Sum) Sums;

static struct {
    pthread_mutex_t lock;
    Sums phases, problems, deoptimizations;
    size_t compiled, loops, retired;
} totals = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void add_to(Sums *sums, const char *name, int64_t amount) {
    if (!options.compiler.prints_totals) return;
    pthread_mutex_lock(&totals.lock);
    size_t i = 0;
    while (i < sums->count && !text_equals(sums->items[i].name, name)) i++;
    if (i == sums->count) VECTOR_PUSH(sums, (Sum){name, 0});
    sums->items[i].amount += amount;
    pthread_mutex_unlock(&totals.lock);
}

// HotSpot's columns: milliseconds, the compilation's number, % for an entry from a loop, s for a synchronized method,
// ! for one with handlers, and the tier.
static char *heading_of(const Code *code, int32_t osr_instruction, uint32_t id) {
    const Method *method = code->method;
    AUTO_FREE char *entry = osr_instruction == NO_OSR ? NULL : text_format(" @ %u", code->info[osr_instruction].bci);
    return text_format("%7" PRId64 " %4u %c%c%c   4       %s::%s%s (%u bytes)", log_uptime() / NANOS_PER_MILLI, id,
                       entry ? '%' : ' ', method->flags & ACC_SYNCHRONIZED ? 's' : ' ', code->catch_count ? '!' : ' ',
                       class_java_name(method->owner), method->name, entry ? entry : "",
                       method->bytecode ? method->bytecode->length : 0);
}

void report_compilation(const Graph *graph, uint32_t id, const char *inlining, const char *listing) {
    if (graph->problem) {
        add_to(&totals.problems, graph->problem, 1);
        log_print(LOG_INFO, LOG_JIT, "%s::%s was not compiled: %s", class_java_name(graph->code->method->owner),
                  graph->code->method->name, graph->problem);
    } else {
        __atomic_fetch_add(graph->osr_instruction == NO_OSR ? &totals.compiled : &totals.loops, 1, __ATOMIC_RELAXED);
    }
    if (!options.compiler.prints_compilation && !inlining && !listing) return;
    AUTO_FREE char *heading = heading_of(graph->code, graph->osr_instruction, id);
    printf("%s%s%s\n%s%s", heading, graph->problem ? "   COMPILE SKIPPED: " : "", graph->problem ? graph->problem : "",
           inlining ? inlining : "", listing ? listing : "");
    fflush(stdout);
}

void report_retirement(const CompiledCode *compiled, const char *why) {
    __atomic_fetch_add(&totals.retired, 1, __ATOMIC_RELAXED);
    log_print(LOG_INFO, LOG_DEOPTIMIZATION, "Code %u of %s::%s is discarded: %s", compiled->id,
              class_java_name(compiled->code->method->owner), compiled->code->method->name, why);
    if (!options.compiler.prints_compilation) return;
    AUTO_FREE char *heading = heading_of(compiled->code, compiled->osr_instruction, compiled->id);
    printf("%s   made not entrant: %s\n", heading, why);
    fflush(stdout);
}

void report_deoptimization(const CompiledCode *compiled, const Frame *frames, size_t count, Reason reason) {
    add_to(&totals.deoptimizations, reason_names[reason], 1);
    LogLevel level = reason == REASON_RARE || reason == REASON_STRESS ? LOG_DEBUG : LOG_INFO;
    if (!log_enabled(level, LOG_DEOPTIMIZATION)) return;
    TextStream text;
    FILE *out = text_stream_open(&text);
    for (size_t i = count; i-- > 0;) {
        const Method *method = frames[i].code->method;
        uint16_t bci = instruction_info(frames[i].code, frames[i].ip)->bci;
        fprintf(out, "%s::%s @ %u (line %d)%s", class_java_name(method->owner), method->name, bci,
                backtrace_line(backtrace_entry(method, bci)), i > 0 ? " in " : "");
    }
    AUTO_FREE char *place = text_stream_finish(&text);
    log_print(level, LOG_DEOPTIMIZATION, "Code %u leaves at %s: %s", compiled->id, place, reason_names[reason]);
}

void report_full_cache(void) {
    static bool has_warned;
    if (!has_warned)
        log_print(LOG_WARNING, LOG_JIT,
                  "The code cache is full, so some methods stay interpreted. -XX:ReservedCodeCacheSize sets its size");
    has_warned = true;
}

// perf looks for this very name. Anybody may write to the folder, so the file must be a new one.
static int open_perf_map(void) {
    AUTO_FREE char *path = text_format("/tmp/perf-%d.map", getpid());
    unlink(path);
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0) log_print(LOG_WARNING, LOG_JIT, "Cannot write %s: %s", path, strerror(errno));
    return file;
}

// Each line is written at once, so the map is there for `perf top`, and after a kill.
void report_code(const Code *code, const uint8_t *address, size_t size) {
    static int file;
    if (!options.compiler.writes_perf_map) return;
    if (!file) file = open_perf_map();
    dprintf(file, "%" PRIxPTR " %zx %s::%s\n", (uintptr_t)address, size, class_java_name(code->method->owner),
            code->method->name);
}

int64_t report_phase(const char *name, int64_t start) {
    int64_t now = options.compiler.prints_totals ? clock_monotonic() : 0;
    add_to(&totals.phases, name, now - start);
    return now;
}

static void print_sums(const char *title, const Sums *sums, int64_t unit) {
    int64_t total = 0;
    for (size_t i = 0; i < sums->count; i++) total += sums->items[i].amount;
    printf("%s: %" PRId64 "\n", title, total / unit);
    for (size_t i = 0; i < sums->count; i++)
        printf("  %8" PRId64 "  %s\n", sums->items[i].amount / unit, sums->items[i].name);
}

void report_totals(void) {
    HeapUsage cache = code_cache_usage();
    pthread_mutex_lock(&totals.lock);
    printf("Compiled: %zu methods and %zu loops, of which %zu were discarded\n", totals.compiled, totals.loops,
           totals.retired);
    printf("Code cache: %zu KB used, of %zu KB\n", cache.used / KB, cache.max / KB);
    print_sums("Not compiled", &totals.problems, 1);
    print_sums("Deoptimizations", &totals.deoptimizations, 1);
    print_sums("Milliseconds of compiling", &totals.phases, NANOS_PER_MILLI);
    pthread_mutex_unlock(&totals.lock);
    fflush(stdout);
}
