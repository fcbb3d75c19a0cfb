// gari-lab compare: runs a program under several collectors or sets of flags, and prints one table.
#include "lab/command.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lab/compare/request.h"
#include "lab/compare/results.h"
#include "lab/page/page.h"
#include "lab/stats/words.h"
#include "support/printable.h"

// Each comparison gets a new folder, unless the user names one.
static char *make_folder(char *named) {
    if (named) {
        if (strpbrk(named, "%\"")) fail("--logs: -Xlog cannot name a file in a folder that has %% or \" in its name");
        AUTO_FREE char *inside = text_format("%s/.", named);
        if ((mkdir(named, 0777) == 0 || errno == EEXIST) && access(inside, W_OK) == 0) return named;
        fail("cannot write logs in %s: %s", printable_text(named), strerror(errno));
    }
    for (unsigned number = 1;; number++) {
        char *folder = text_format("gc-logs-%u", number);
        if (mkdir(folder, 0777) == 0) return folder;
        if (errno != EEXIST) fail("cannot make the folder %s: %s; name another with --logs", folder, strerror(errno));
        free(folder);
    }
}

// The rows take turns, so that all meet the same changes in the machine's load.
static void run_all(Comparison *comparison) {
    size_t count = comparison->contenders.count, total = count * comparison->rounds;
    for (size_t turn = 0; turn < total; turn++) {
        Contender *contender = &comparison->contenders.items[turn % count];
        if (contender->failure) continue;
        AUTO_FREE char *label = contender_label(contender);
        fprintf(stderr, "[%zu/%zu] %s ... ", turn + 1, total, label);
        contender_run(contender, comparison);
        const Trial *trial = &contender->runs.items[contender->runs.count - 1].trial;
        fprintf(stderr, "%s\n", trial->failure ? "failed" : words_time(trial->wall_time).text);
    }
    for (size_t i = 0; i < count; i++) contender_read_logs(&comparison->contenders.items[i]);
    fputc('\n', stderr);
}

static void run(int argc, char **argv) {
    Request request = request_read(argc, argv);
    Comparison *comparison = &request.comparison;
    if (request.page && !comparison->folder) page_check_path(request.page);
    comparison->folder = make_folder(comparison->folder);
    if (request.page) page_check_path(request.page); // It may lie in that folder.
    run_all(comparison);

    Report report = results_report(comparison);
    table_print(stdout, &report.table);
    if (*report.method) printf("\n%s\n", report.method);
    fflush(stdout);
    fprintf(stderr, "\nThe logs and the output are in %s\n", printable_text(comparison->folder));
    if (report.logs.count == 0) fail("every run failed");
    if (!request.page) return;
    report_write(request.page, &report);
    fprintf(stderr, "Wrote %s\n", printable_text(request.page));
}

const Command compare_command = {
    .name = "compare",
    .arguments = "[OPTION...] -- JAVA-ARGUMENTS",
    .summary = "Runs a program under each collector in turn, and prints one table.",
    .details =
        "  --gc LIST       the collectors (" USUAL_COLLECTORS "); also CMS, MarkSweep, Epsilon, RefCount\n"
        "  --flags FLAGS   a set of JVM flags to compare; give it once for each set, as in\n"
        "                  --flags NewRatio=1 --flags 'NewRatio=2 -Xms1g'. A flag without a dash is one of -XX:\n"
        "  --hotspot       add rows for the installed java\n"
        "  --runs N        run each row N times, and show the run with the median wall time\n"
        "  --timeout S     kill a run after S seconds\n"
        "  --logs FOLDER   where to keep the logs and the output (a new gc-logs-N)\n"
        "  -o PAGE         also write the page of gari-lab report\n",
    .run = run,
};
