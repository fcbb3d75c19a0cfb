// The table of a finished comparison, and the logs behind its rows.
#pragma once

#include "lab/compare/contender.h"

Report results_report(Comparison *comparison);
