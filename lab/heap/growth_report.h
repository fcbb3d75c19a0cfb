// The growth between two dumps, for a person and for a program.
#pragma once

#include "lab/heap/growth.h"
#include "lab/table.h"

// One sentence, to be freed.
char *growth_summary(const Growth *growth);

Table growth_class_table(const Growth *growth);
Table growth_holder_table(const Growth *growth);

void growth_print(FILE *out, const Growth *growth);
json_t *growth_json(const Growth *growth);
