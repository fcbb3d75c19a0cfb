#include "lab/compare/estimate.h"

#include <math.h>

// The 97.5th percentile of Student's distribution. Beyond the table, the first terms of its series are within 0.1%.
static double student_t(size_t degrees) {
    static const double table[] = {12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228};
    assert(degrees > 0);
    double inverse = 1 / (double)degrees;
    return degrees <= COUNT_OF(table) ? table[degrees - 1] : 1.96 + (2.372 + 2.823 * inverse) * inverse;
}

Estimate estimate_of(const double *values, size_t count) {
    Estimate estimate = {0, NAN, NAN, NAN, NAN, count};
    for (size_t i = 0; i < count; i++) {
        estimate.mean += values[i];
        estimate.least = fmin(estimate.least, values[i]);
        estimate.most = fmax(estimate.most, values[i]);
    }
    estimate.mean /= (double)count;
    double squares = 0;
    for (size_t i = 0; i < count; i++) squares += pow(values[i] - estimate.mean, 2);
    if (count < 2) return estimate;
    estimate.error = sqrt(squares / (double)(count - 1) / (double)count);
    estimate.margin = student_t(count - 1) * estimate.error;
    return estimate;
}

// Asking whether the intervals overlap would be simpler, but would call many real differences noise.
bool estimates_tie(Estimate a, Estimate b) {
    double variance = a.error * a.error + b.error * b.error;
    if (!(variance > 0)) return variance == 0 && a.mean == b.mean;
    double degrees =
        variance * variance / (pow(a.error, 4) / (double)(a.count - 1) + pow(b.error, 4) / (double)(b.count - 1));
    return fabs(a.mean - b.mean) <= student_t((size_t)fmax(rint(degrees), 1)) * sqrt(variance);
}
