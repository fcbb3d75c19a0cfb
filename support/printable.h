// Names that a program or a file chose, made safe to show on a terminal and to put into JSON.
#pragma once

#include <stdio.h>

#include "support/base.h"

// Turns modified or standard UTF-8 into standard UTF-8. A control character or a lone surrogate becomes \uXXXX, and a
// malformed byte \xXX. To be freed.
char *printable_text(const char *text);

// Collects text that is printed piece by piece. Finishing returns it as printable_text would.
typedef struct {
    FILE *stream;
    char *bytes;
} TextStream;

FILE *text_stream_open(TextStream *text);
char *text_stream_finish(TextStream *text);

// As a Java literal, such as 0.1f or 2d, with enough digits to read back as the same number.
void print_real(FILE *out, double value, bool is_float);
