// The C side of CriticalHeapCalls.java.
#include <errno.h>

void add_each(int *to, const int *from, long count) {
    for (long i = 0; i < count; i++) to[i] += from[i];
}

long distance(const char *a, const char *b) { return b - a; }

// The last two pointers are passed on the stack.
double gather(const signed char *a, const short *b, const unsigned short *c, const int *d, const long *e,
              const float *f, const double *g, double *result) {
    return *result = *a + *b + *c + *d + *e + *f + *g;
}

int fail_with(const int *code) {
    errno = *code;
    return -1;
}
