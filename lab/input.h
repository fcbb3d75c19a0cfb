// A file as users keep it: plain, compressed, or packed with others in a zip or tar archive. Its members are read one
// after the other. A file that is no archive has one member, without a name.
#pragma once

#include <stdio.h>

#include "support/base.h"

// One reader of libarchive. It unpacks the bytes of the layer beneath it, or of the file.
typedef struct {
    struct archive *archive;
    char head[512]; // The first bytes, which are read ahead because they tell what follows.
    size_t head_size, head_used;
    char *block; // What the layer above is working on.
} InputLayer;

typedef struct {
    FILE *file;
    uint64_t size;                   // Of the file, or 0 if it is a pipe or a device, which may never end.
    InputLayer outer, bundle, inner; // logs.tar.gz, logs.tar, and gc.log.1.gz in that.
    InputLayer *member;
    const char *member_name;
    const char *problem; // Why it cannot be read. This continues a sentence that starts with the file's name.
} Input;

// "-" is standard input. These three set `problem` if they fail, and then do nothing more.
void input_open(Input *input, const char *path);
bool input_next_member(Input *input);
size_t input_read(Input *input, char *buffer, size_t size); // Returns 0 at the member's end.

void input_close(Input *input);

bool input_starts_with(const Input *input, const char *magic);
bool input_is_packed(const Input *input);
void input_show_progress(const Input *input, const char *activity);
