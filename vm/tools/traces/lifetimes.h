// -XX:+PrintLifetimes: the share of the program's bytes that survive to each age.
#pragma once

// It changes `options`, so that it sees every allocation. Precedes vm_create.
void lifetimes_attach(void);
