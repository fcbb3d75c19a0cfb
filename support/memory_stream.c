#include "support/memory_stream.h"

typedef struct {
    char **text;
    size_t length;
} Sink;

static ssize_t append(void *cookie, const char *bytes, size_t count) {
    Sink *sink = cookie;
    *sink->text = reallocate(*sink->text, sink->length + count + 1, 1);
    memcpy(*sink->text + sink->length, bytes, count);
    sink->length += count;
    (*sink->text)[sink->length] = '\0';
    return (ssize_t)count;
}

static int release(void *sink) {
    free(sink);
    return 0;
}

FILE *memory_stream_open(char **text) {
    Sink *sink = allocate_zeroed(1, sizeof *sink);
    sink->text = text;
    *text = allocate_zeroed(1, 1);
    FILE *stream = fopencookie(sink, "w", (cookie_io_functions_t){.write = append, .close = release});
    if (!stream) fail("out of native memory: cannot build a text");
    return stream;
}
