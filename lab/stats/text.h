// A summary as the terminal shows it.
#pragma once

#include <stdio.h>

#include "lab/stats/summary.h"

void summary_print(FILE *out, const Summary *summary);
