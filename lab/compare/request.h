// The command line of gari-lab compare, and the rows that it asks for.
#pragma once

#include "lab/compare/contender.h"

#define USUAL_COLLECTORS "Serial,Parallel,G1,ZGC,Shenandoah"

typedef struct {
    VECTOR(CollectorId) collectors;
    VECTOR(const char *) flag_sets;
    bool with_hotspot;
    const char *page;
    Comparison comparison;
} Request;

// Fills in the comparison's contenders too. Bad input ends the process with a message.
Request request_read(int argc, char **argv);
