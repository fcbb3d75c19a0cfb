// The rows of a comparison, for other programs to read.
#pragma once

#include "lab/compare/outcome.h"
#include "lab/rows.h"

// The keys that say which row it is.
json_t *export_contender(const Contender *contender, const char *label);

// All rows have the same keys. In one that failed, the figures are null.
json_t *export_outcomes(const Outcomes *outcomes);

// An object with the keys of a row's figures.
json_t *export_outcome_figures(void);
