// The heap as a list of parts in address order: its regions if it has any, and else the spaces of the collector's
// snapshot. So gari.Heap and the recorder can show any collector's heap, and a plan need only improve on the names.
//
// Any thread may ask at any time. Outside a pause the answer may be out of date at once.
#pragma once

#include "gc/object.h"

typedef struct {
    const char *name; // Such as "eden". It lasts for ever.
    char *start, *top, *end;
    size_t used;
    bool is_young;
    int age; // Of all its objects; or AGE_IN_HEADERS.
} HeapPart;

enum { AGE_IN_HEADERS = -1 };

// Regions that were never used are left out.
void layout_visit(void (*visit)(const HeapPart *part, void *context), void *context);

HeapPart layout_part_of(const Object *object);

// It is 0 in a heap that has no regions.
size_t layout_region_size(void);

// The young collections that the object has survived; 0 outside the young generation.
unsigned layout_age_of(const Object *object);
