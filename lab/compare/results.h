// The tables and the verdict of a finished comparison, and the logs behind its rows.
#pragma once

#include "lab/compare/outcome.h"
#include "lab/report/report.h"

Report results_report(const Outcomes *outcomes, const Comparison *comparison);
