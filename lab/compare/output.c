#include "lab/compare/output.h"

#include <stdio.h>

#include "support/printable.h"

#define LONGEST_LINE 200

typedef int LineRank(const char *line);

// The last line of the highest rank above 0, or NULL.
static char *best_line(const char *path, LineRank *rank_of) {
    FILE *file = fopen(path, "r");
    if (!file) return NULL;
    AUTO_FREE char *line = NULL;
    char best[LONGEST_LINE + sizeof "..."];
    int best_rank = 0;
    for (size_t capacity = 0; getline(&line, &capacity, file) > 0;) {
        size_t length = strlen(line);
        while (length > 0 && strchr(" \t\r\n", line[length - 1])) line[--length] = '\0';
        int rank = length ? rank_of(line) : 0;
        if (rank == 0 || rank < best_rank) continue;
        size_t kept = MIN(length, LONGEST_LINE);
        while (kept > 0 && (line[kept] & 0xC0) == 0x80) kept--; // The cut falls between characters.
        snprintf(best, sizeof best, "%.*s%s", (int)kept, line, kept < length ? "..." : "");
        best_rank = rank;
    }
    fclose(file);
    if (best_rank == 0) return NULL;
    for (char *tab = best; (tab = strchr(tab, '\t'));) *tab = ' ';
    return printable_text(best);
}

static int rank_as_output(UNUSED const char *line) { return 1; }

// The line that explains a failure is neither a frame of a stack trace, nor one that every failed launch prints.
static int rank_as_reason(const char *line) {
    static const char *const empty_words[] = {" ",
                                              "\t",
                                              "Picked up ",
                                              "NOTE: Picked up ",
                                              "Error: Could not create the Java",
                                              "Error: A fatal exception has occurred"};
    for (size_t i = 0; i < COUNT_OF(empty_words); i++) {
        if (text_starts_with(line, empty_words[i])) return 0;
    }
    if (text_starts_with(line, "Exception in thread \"main\"")) return 3;
    return text_starts_with(line, "Exception") || text_starts_with(line, "Error: ") ? 2 : 1;
}

char *output_last_line(const char *path) { return best_line(path, rank_as_output); }
char *output_reason(const char *path) { return best_line(path, rank_as_reason); }
