// The log's lines, which must keep HotSpot's form.
#include "support/clock.h"
#include "support/log.h"
#include "tests/unit/gc/mock_host.h"

#define TIME "[0-9]+\\.[0-9]{3}ms\n"
#define RANGE "\\[0x[0-9a-f]{16}, 0x[0-9a-f]{16}, 0x[0-9a-f]{16}\\)\n"

static const struct {
    const char *collector, *option, *lines;
} logs[] = {
    {"Serial", ":gc::none",
     "^Using Serial\n"
     "GC\\(0\\) Pause Young \\(Allocation Failure\\) 7M->0M\\(29M\\) " TIME
     "GC\\(1\\) Pause Full \\(System.gc\\(\\)\\) 3M->0M\\(29M\\) " TIME "$"},
    {"Serial", ":gc*::none",
     "Heap Max Capacity: 30M\n.*"
     "GC\\(0\\) Pause Young \\(Allocation Failure\\)\n.*"
     "GC\\(0\\) DefNew: 7168K\\(9216K\\)->256K\\(9216K\\) Eden: 7168K\\(8192K\\)->0K\\(8192K\\) "
     "From: 0K\\(1024K\\)->256K\\(1024K\\)\n"
     "GC\\(0\\) Tenured: 0K\\(20480K\\)->0K\\(20480K\\)\n"
     "GC\\(0\\) Metaspace: 3K\\(4K\\)->3K\\(4K\\)\n"
     "GC\\(0\\) Pause Young .*GC\\(0\\) User=[0-9.]+s Sys=[0-9.]+s Real=[0-9.]+s\n.*"
     "GC\\(1\\) Phase 4: Move objects\nGC\\(1\\) Phase 4: Move objects " TIME ".*"
     "Heap\n DefNew     total 9216K, used 0K " RANGE "  eden space 8192K,   0% used " RANGE ".*"
     " Tenured    total 20480K, used 256K " RANGE "  the  space 20480K,   1% used " RANGE},
    {"Serial", ":gc+age=trace::none",
     "^GC\\(0\\) Desired survivor size 524288 bytes, new threshold 15 \\(max threshold 15\\)\n"
     "GC\\(0\\) Age table:\nGC\\(0\\) - age   1:     262144 bytes,     262144 total\n$"},
    {"Epsilon", ":gc+cpu::none", "^Collector CPU time: 0\\.000ms\n$"},
    {"Epsilon", ":gc::none",
     "^Using Epsilon\nHeap: 30720K reserved, 30720K \\(100.00%\\) committed, 7168K \\(23.33%\\) used\n.*"
     "GC request for \"System.gc\\(\\)\" is ignored\nHeap: .* 10240K \\(33.33%\\) used\n$"},
};

static void run_with_log(int index) {
    REQUIRE(!log_configure(logs[index].option));
    mock_start(mock_options_for(logs[index].collector, true, 30 * MB));
    roots[0] = new_bytes(256 * KB - ARRAY_HEADER_SIZE);
    new_bytes(7 * MB - 256 * KB - ARRAY_HEADER_SIZE);
    new_bytes(3 * MB - ARRAY_HEADER_SIZE);
    collect_full();
    gc_exit();
}

START_TEST(the_log_has_hotspots_lines) { check_process(run_with_log, _i, 0, logs[_i].lines); }
END_TEST

// ---- The collector's processor time ----

enum { BURNT = 30 * NANOS_PER_MILLI };

static int64_t cpu_time;

static void burn(void) {
    for (int64_t end = clock_read(CLOCK_THREAD_CPUTIME_ID) + BURNT; clock_read(CLOCK_THREAD_CPUTIME_ID) < end;) {
    }
}

// A listener runs on the collecting thread, which is the program's or the driver's.
static void burn_in_collections(const Event *event) {
    if (event->kind == EVENT_ROOTS) burn();
    if (event->kind == EVENT_CPU_TIME) cpu_time = event->duration;
}

START_TEST(cpu_time_counts_the_collector_and_not_the_program) {
    mock_start(mock_configuration(_i, 8 * MB));
    events_listen(burn_in_collections);
    burn();
    collect_full();
    gc_exit();
    ck_assert_int_ge(cpu_time, BURNT);
    ck_assert_int_le(cpu_time, clock_read(CLOCK_PROCESS_CPUTIME_ID) - BURNT);
}
END_TEST

TCase *log_tests(void) {
    TCase *tests = tcase_create("log");
    tcase_add_loop_test(tests, the_log_has_hotspots_lines, 0, COUNT_OF(logs));
    tcase_add_loop_test(tests, cpu_time_counts_the_collector_and_not_the_program, 0, mock_collecting_configurations());
    return tests;
}
