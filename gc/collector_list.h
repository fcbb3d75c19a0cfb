// Every collector, one on each line. COLLECTOR(x) stands for the table `x_collector`, and from that follow the flag,
// the help and the tests. The first is the default. gc/collector.h and gc/gc.c each define the macro and include this.
COLLECTOR(g1)
COLLECTOR(serial)
COLLECTOR(parallel)
COLLECTOR(cms)
COLLECTOR(z)
COLLECTOR(shenandoah)
COLLECTOR(pauseless)
COLLECTOR(lxr)
COLLECTOR(mark_sweep)
COLLECTOR(ref_count)
COLLECTOR(epsilon)
