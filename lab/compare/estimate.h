// The mean of repeated measurements, with its 95% confidence interval by Student's t.
#pragma once

#include "support/base.h"

typedef struct {
    double mean, least, most;
    double margin; // The interval is the mean plus or minus this. It is NAN for a single value.
    double error;  // The standard error of the mean.
    size_t count;
} Estimate;

Estimate estimate_of(const double *values, size_t count);

// Whether both have several values, and noise could explain their difference, by Welch's test at the level of 5%.
bool estimates_tie(Estimate a, Estimate b);
