// gari-lab compare: runs a program under several collectors, sets of flags, heap sizes or JVMs, and says which is best.
#include "lab/command.h"

#include "lab/compare/export.h"
#include "lab/compare/request.h"
#include "lab/compare/results.h"
#include "lab/compare/search.h"
#include "support/printable.h"

static int by_size(const void *a, const void *b) {
    return compare_numbers((double)((const HeapSize *)a)->bytes, (double)((const HeapSize *)b)->bytes);
}

// Multiples are of one size for all rows, so that rows of one multiple have the same memory.
static void resolve_multiples(Request *request) {
    uint64_t least = 0;
    for (HeapSize *size = request->heaps.items; size < request->heaps.items + request->heaps.count; size++) {
        if (size->bytes) continue;
        if (!least && (least = search_least_of_all(&request->comparison)))
            fprintf(stderr, "The least heap in which any row completes is %lu MB.\n\n", least / MB);
        size->bytes = (uint64_t)ceil(size->multiple * (double)least / MB - 1e-9) * MB;
    }
    qsort(request->heaps.items, request->heaps.count, sizeof(HeapSize), by_size);
}

// Each contender becomes one for each size.
static void add_heap_sizes(Request *request) {
    resolve_multiples(request);
    Comparison *comparison = &request->comparison;
    Contenders sized = {0};
    for (size_t i = 0; i < comparison->contenders.count; i++) {
        Contender contender = comparison->contenders.items[i];
        for (const HeapSize *size = request->heaps.items; size < request->heaps.items + request->heaps.count; size++) {
            if (size->bytes == contender.heap) continue;
            contender.heap = size->bytes;
            contender.number = sized.count + 1;
            VECTOR_PUSH(&sized, contender);
        }
    }
    free(comparison->contenders.items);
    comparison->contenders = sized;
}

// The rows take turns, so that all meet the same changes in the machine's load.
static void run_all(Comparison *comparison) {
    const Contenders *contenders = &comparison->contenders;
    comparison->runs_done = 0;
    comparison->time_spent = 0;
    comparison->runs_left = contenders->count * comparison->rounds;
    for (uint64_t round = 1; round <= comparison->rounds; round++) {
        for (Contender *contender = contenders->items; contender < contenders->items + contenders->count; contender++) {
            if (contender->failure) continue;
            contender_run(contender, comparison);
            if (contender->failure) comparison->runs_left -= comparison->rounds - round;
        }
    }
    fputc('\n', stderr);
}

static void print_text(const Report *report) {
    if (report->table.rows.count) table_print(stdout, &report->table);
    if (report->logs.count == 0) return;
    putchar('\n');
    table_print(stdout, &report->costs);
    printf("\n%s\n\n", report->method);
    findings_print(stdout, &report->verdict);
}

static bool passes(const Gate *gate, const Outcomes *outcomes, const json_t *rows) {
    bool all_pass = true;
    for (size_t i = 0; i < outcomes->count && gate->count; i++) {
        const Outcome *outcome = &outcomes->items[i];
        if (!outcome->run) fprintf(stderr, "Failed: %s: %s\n", outcome->label, outcome->contender->failure);
        all_pass &= outcome->run && gate_passes(gate, outcome->label, json_array_get(rows, i));
    }
    return all_pass;
}

static int run(int argc, char **argv) {
    Request request = request_read(argc, argv, export_outcome_figures());
    Comparison *comparison = &request.comparison;
    if (request.heaps.count) add_heap_sizes(&request);
    run_all(comparison);

    Outcomes outcomes = outcomes_of(comparison);
    Report report = results_report(&outcomes, comparison);
    json_t *rows = export_outcomes(&outcomes);
    if (trials_interrupted())
        VECTOR_PUSH(&report.verdict,
                    (Finding){"Interrupted", "This covers only the runs that had finished.", true, NULL});
    if (request.format == FORMAT_TEXT)
        print_text(&report);
    else
        rows_print(stdout, rows, request.format);
    fflush(stdout);
    if (request.format != FORMAT_TEXT) findings_print(stderr, &report.verdict);
    fprintf(stderr, "\nThe logs and the output are in %s\n", printable_text(comparison->folder));
    if (request.page && report.logs.count) {
        report_write(request.page, &report);
        fprintf(stderr, "Wrote %s\n", printable_text(request.page));
    }
    trials_finish();
    if (report.logs.count == 0) fail("every run failed");
    return passes(&request.gate, &outcomes, rows) ? 0 : GATE_FAILED;
}

const Command compare_command = {
    .name = "compare",
    .arguments = "[OPTION...] -- JAVA-ARGUMENTS",
    .summary = "Runs a program under each collector in turn, and says which is best for what.",
    .details = CONTENDERS_HELP
    "  --heaps LIST    run each row in these heaps: sizes such as 96m,256m, or multiples of the least heap\n"
    "                  in which any row completes, such as 1.5x,2x,4x\n"
    "  --runs N        run each row N times, and give confidence intervals\n"
    "  --timeout S     kill a run after S seconds\n" GATE_HELP
    "  -o PAGE         also write the page of gari-lab report, with curves against the heap size\n\n"
    "With --fail-if, a run that fails counts too. Ctrl-C ends it with the rows that have finished.\n",
    .run = run,
};
