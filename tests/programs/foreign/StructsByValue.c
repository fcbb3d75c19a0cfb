// The C side of StructsByValue.java.
typedef struct {
    signed char a, b, c;
} Bytes;
typedef struct {
    int i;
    float f;
} Shared;
typedef struct {
    float a;
    struct {
        float b, c;
    } rest;
} Floats;
typedef struct {
    double d;
    long l;
} RealFirst;
typedef struct {
    int a, b;
    float c, d;
} WholeFirst;
typedef union {
    double d;
    long l;
} Either;
typedef struct {
    long a, b;
} Longs;
typedef struct {
    long a;
    double b;
    short c[3];
} Large;

Bytes bytes(Bytes s, int n) { return (Bytes){s.c + n, s.a, s.b}; }
Shared shared(Shared s, int n) { return (Shared){s.i + n, s.f * 2}; }
Floats floats(Floats s, int n) { return (Floats){s.rest.c + n, {s.a, s.rest.b}}; }
RealFirst real_first(RealFirst s, int n) { return (RealFirst){s.d * 2, s.l + n}; }
WholeFirst whole_first(WholeFirst s, int n) { return (WholeFirst){s.b + n, s.a, s.d, s.c}; }
Either either(Either s, int n) { return (Either){.d = s.d + n}; }

Large large(Large s, int n) {
    s.a += n;
    s.b *= 2;
    s.c[2] = -s.c[0];
    return s;
}

// One integer register is left for the struct, so all of it goes on the stack and `last` takes the register.
long one_register_short(long a, long b, long c, long d, long e, Longs s, long last) {
    return (((((a * 10 + b) * 10 + c) * 10 + d) * 10 + e) * 100 + s.a * 10 + s.b) * 10 + last;
}

double crowd(signed char a, float b, short c, double d, int e, float f, long g, double h, unsigned short i, float j,
             _Bool k, double l, signed char m, float n, RealFirst o, double p, short q, float r, Floats s, double t) {
    double values[] = {a, b, c, d, e, f, g, h, i, j, k, l, m, n, o.d, o.l, p, q, r, s.a, s.rest.b, s.rest.c, t},
           sum = 0;
    for (int at = 0; at < 23; at++) sum += values[at] * (at + 1);
    return sum;
}
