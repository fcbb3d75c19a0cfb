// --fail-if: conditions on the figures of rows, which turn a command into a check for CI.
#pragma once

#include <jansson.h>

#include "support/base.h"

// The exit status if a row does not pass. Status 1 is for errors.
enum { GATE_FAILED = 2 };

#define GATE_HELP                                                                                              \
    "  --fail-if TEST  exit with status 2 if a test such as 'max_ms>50' holds for any row, or its figure is\n" \
    "                  missing. It takes any numeric key of --json, and may be repeated\n"

typedef struct {
    const char *text;
    char *key;
    const struct Relation *relation;
    double limit;
} Condition;

typedef VECTOR(Condition) Gate;

// `figures` has the keys that a condition may name. Bad input ends the process with a message.
void gate_add(Gate *gate, const char *text, json_t *figures);

// Says on stderr what keeps the row from passing.
bool gate_passes(const Gate *gate, const char *name, const json_t *row);
