// The points of the report's charts. Their number is bounded, so that a page stays small however long its logs are.
#pragma once

#include <jansson.h>

#include "lab/stats/summary.h"

// An object with the arrays that report.js describes.
json_t *series_json(const Summary *summary);
