// Numbers as a report shows them: 12,907 and 123.3 MB.
#pragma once

#include "support/base.h"

// It is returned by value, so that one call of printf can take several.
typedef struct {
    char text[32];
} Figure;

Figure figure_count(uint64_t count);
Figure figure_size(uint64_t bytes);

// The quotient with one decimal, and then the unit.
Figure figure_decimal(uint64_t numerator, uint64_t denominator, const char *unit);
