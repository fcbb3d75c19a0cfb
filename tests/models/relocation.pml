/* The start of the pauseless collector's relocation (gc/pauseless), for the model checker Spin.
 *
 * One object lies at FROM in a page of the relocation set. Two threads load it, store it, drop it, write to it, go to
 * sleep and poll, in every possible order. No write may go to a place that is not the object's for good.
 *
 * Each -D leaves out one step, and must make the check fail.
 */
#define NONE 0
#define FROM 1
#define TO 2
#define UNDECIDED 0
#define KEPT 1
#define MOVING 2

byte address[2];       /* Two slots of the heap, */
bit colour[2];         /* and their colours. The swap is from 0 to 1. */
bit good_for_loads, good_for_stores, is_too_early, is_posted, is_freed;
byte fate;
byte held[2];          /* Each thread's root. */
bit is_safe[2], has_arrived[2], has_answered[2], is_locked[2];

inline forward(place) {
    early = is_too_early;
#ifdef MOVE_TOO_EARLY
    early = 0;
#endif
    atomic {
        if
        :: place == FROM && fate == UNDECIDED -> fate = (early -> KEPT : MOVING)
        :: else
        fi;
        place = (place == FROM && fate == MOVING -> TO : place);
        early = 0
    }
}

inline answer(thread) {
    atomic { !is_locked[thread] -> is_locked[thread] = 1 };
    if
    :: !has_answered[thread] -> has_arrived[thread] = 1; forward(held[thread]); has_answered[thread] = 1
    :: else
    fi;
    is_locked[thread] = 0
}

inline poll() {
    if
    :: is_posted && !has_answered[me] -> answer(me)
    :: else
    fi
}

proctype mutator(bit me) {
    bit early, slot, seen_colour;
    byte seen, loaded;
end:
    do
    :: /* A load, with its barrier. */
        atomic { if :: slot = 0 :: slot = 1 fi; seen = address[slot]; seen_colour = colour[slot]; loaded = seen };
        if
        :: seen_colour != good_for_loads ->
            forward(loaded);
            atomic {
                if
                :: address[slot] == seen && colour[slot] == seen_colour -> address[slot] = loaded; colour[slot] = 1
                :: else
                fi
            }
        :: else
        fi;
        atomic { held[me] = loaded; seen = 0; loaded = 0; seen_colour = 0; slot = 0 }
    :: /* A store. */
        seen_colour = good_for_stores;
        atomic { address[1] = held[me]; colour[1] = seen_colour; seen_colour = 0 }
    :: held[me] = NONE
    :: /* A write to the object. */
        assert(held[me] != FROM || (fate != MOVING && !is_freed))
    :: poll()
    :: is_safe[me] = 1; is_safe[me] = 0; poll()
    od
}

inline await_arrival(thread) {
    atomic { has_arrived[thread] || (is_safe[thread] && !is_locked[thread]) -> has_arrived[thread] = 1 }
}

init {
    bit early;
    byte object = FROM;
    atomic { address[0] = FROM; run mutator(0); run mutator(1) };
    is_too_early = 1;
    good_for_loads = 1;
#ifdef SWAP_STORES_AT_ONCE
    good_for_stores = 1;
#endif
    is_posted = 1;
#ifndef SKIP_ARRIVALS
    await_arrival(0);
    await_arrival(1);
#endif
    good_for_stores = 1;
    is_too_early = 0;
    answer(0);
    answer(1);
    forward(object);
    is_freed = (object == TO)
}
