// What a comparison shows, in words: what to beware of, and then the best row for each aim.
#pragma once

#include "lab/compare/outcome.h"
#include "lab/stats/findings.h"

Findings verdict_of(const Outcomes *outcomes, const Comparison *comparison);

// Its first part, which is a caveat if only gari has run.
Findings verdict_on_jvms(const Comparison *comparison);
