// Nearness is edit distance: how many letters must be inserted, deleted, replaced or swapped with a neighbour.
#include "support/spelling.h"

#include <ctype.h>

// No known word is longer, so the rest of a longer one cannot help to choose.
#define LONGEST_WORD 64

static bool same_letter(char a, char b) { return tolower((unsigned char)a) == tolower((unsigned char)b); }

static size_t edit_distance(const char *a, const char *b) {
    size_t rows = strnlen(a, LONGEST_WORD), columns = strnlen(b, LONGEST_WORD);
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1]; // Between the first i letters of a and the first j of b.
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0) {
                best = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
                best = MIN(best, cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            }
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[rows][columns];
}

bool spelling_offer(Spelling *spelling, const char *known) {
    size_t distance = edit_distance(spelling->typed, known);
    if (spelling->nearest && distance >= spelling->distance) return false;
    spelling->nearest = known;
    spelling->distance = distance;
    return true;
}
