// The C side of Upcalls.java.
#include <pthread.h>

typedef struct {
    long a, b;
} Longs;
typedef struct {
    double a, b;
} Doubles;
typedef struct {
    double d;
    long l;
} RealFirst;
typedef struct {
    int i, j;
    float f;
} WholeFirst;
typedef struct {
    long a, b, c;
} Large;

long longs(Longs (*f)(Longs)) {
    Longs r = f((Longs){1, 2});
    return r.a * 100 + r.b;
}

long doubles(Doubles (*f)(Doubles)) {
    Doubles r = f((Doubles){3, 4});
    return (long)(r.a * 100 + r.b);
}

long real_first(RealFirst (*f)(RealFirst)) {
    RealFirst r = f((RealFirst){5, 6});
    return (long)r.d * 100 + r.l;
}

long whole_first(WholeFirst (*f)(WholeFirst)) {
    WholeFirst r = f((WholeFirst){7, 8, 9});
    return r.i * 10000L + r.j * 100L + (long)r.f;
}

long large(Large (*f)(Large)) {
    Large r = f((Large){1, 2, 3});
    return r.a * 10000 + r.b * 100 + r.c;
}

typedef float Crowd(signed char, float, short, double, unsigned short, double, _Bool, double, long, double, int, double,
                    int, double, signed char, double, float, long);

float crowd(Crowd *f) { return f(-1, 2.5F, -3, 4, 0xFFF0, 6, 1, 8, -9, 10, 11, 12, -13, 14, -15, 16, 17.5F, 1L << 40); }

int call(int (*f)(int), int argument) { return f(argument) + 1; }

static void *count_to_1000(void *function) {
    for (int i = 1; i <= 1000; i++) ((void (*)(int))function)(i);
    return NULL;
}

void in_threads(void (*f)(int)) {
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, count_to_1000, f);
    for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
}
