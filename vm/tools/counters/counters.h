// The figures that jps, jstat and VisualVM read from a running VM, under the names that they look for.
#pragma once

void counters_attach(void);
