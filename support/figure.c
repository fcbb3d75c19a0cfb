#include "support/figure.h"

#include <stdio.h>

Figure figure_count(uint64_t count) {
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%lu", count);
    Figure figure = {0};
    for (int i = 0, at = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0) figure.text[at++] = ',';
        figure.text[at++] = digits[i];
    }
    return figure;
}

// The JDK sets the user's locale, in which printf's %f may write a comma.
Figure figure_decimal(uint64_t numerator, uint64_t denominator, const char *unit) {
    uint64_t tenths = (numerator * 10 + denominator / 2) / MAX(denominator, 1);
    Figure figure;
    snprintf(figure.text, sizeof figure.text, "%lu.%lu%s", tenths / 10, tenths % 10, unit);
    return figure;
}

Figure figure_size(uint64_t bytes) {
    if (bytes >= GB) return figure_decimal(bytes, GB, " GB");
    if (bytes >= MB) return figure_decimal(bytes, MB, " MB");
    if (bytes >= KB) return figure_decimal(bytes, KB, " KB");
    Figure figure;
    snprintf(figure.text, sizeof figure.text, "%lu B", bytes);
    return figure;
}
