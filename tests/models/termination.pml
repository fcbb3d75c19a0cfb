/* The end of the pauseless collector's marking (gc/trace/snapshot_marking.c), for the model checker Spin.
 *
 * A white object can be reached only through a weak reference, which two threads may read at any time. None may get the
 * object unless the marking keeps it.
 *
 * Each -D leaves out one step, and must make the check fail.
 */
#define OPEN 0
#define CLOSING 1
#define FINAL 2

byte state;
bit is_logged, is_marked;
bit held[2], owes[2];

proctype mutator(bit me) {
    byte seen;
    bit is_white;
end:
    do
    :: owes[me] = 0
    :: seen = state;
        is_white = !is_marked;
        atomic {
            if
            :: seen == OPEN || !is_white -> held[me] = 1
            :: seen == CLOSING && is_white && state == CLOSING ->
#ifndef SKIP_VETO
                state = OPEN;
#endif
                held[me] = 1
            :: else
            fi
        };
        is_logged = is_logged || held[me]
    od
}

init {
    atomic { run mutator(0); run mutator(1) };
    do
    :: state = CLOSING;
#ifndef SKIP_ROUND
        atomic { owes[0] = 1; owes[1] = 1 };
        !owes[0] && !owes[1];
#endif
        is_marked = is_logged;
        if
        :: atomic { state == CLOSING -> state = FINAL }; break
        :: state == OPEN
        fi
    od;
    assert(is_marked || !(held[0] || held[1]))
}
