// Log services export the newest line first. This holds a file's first lines back until their times show which way it
// runs. A log that runs forwards then streams through, and only one that runs backwards is kept whole, to be turned.
#pragma once

#include "lab/log/lines.h"

typedef struct {
    char *text;
    size_t number;
} HeldLine;

// Set the first two fields, and leave the others zero.
typedef struct {
    LineVisitor *visit;
    void *context;
    VECTOR(HeldLine) held;
    size_t held_size;
    double last_place;
    bool has_place;
    size_t steps_forward, steps_back;
    bool is_decided;
} Order;

// A LineVisitor whose context is an Order.
void order_add(void *order, char *line, size_t number);

// Passes on what is still held, at the end of the file.
void order_flush(Order *order);
