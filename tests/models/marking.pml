/* The start of the pauseless collector's marking (gc/pauseless), for the model checker Spin.
 *
 * At first only thread 0 holds the object W. Two threads store it, load it, overwrite it, drop it and poll, in every
 * possible order. They share one slot: with -DNEW_HOLDER that of an object which thread 1 allocates at any time, and else
 * that of an old one. If W can be reached when the marking has ended, it must have been marked.
 *
 * Each other -D leaves out one step, and must make the check fail.
 */
#define WHITE 0
#define GREY 1
#define BLACK 2

bit slot, is_seen;     /* Whether the slot holds W, and whether a load has cleared its bit `unseen`. */
bit holder_exists;
byte holder_colour;    /* The marker reads the slots of an old or a grey holder, and not those of a black one. */
bit logs_stores, logs_loads, is_marked, has_ended;
byte epoch, round;
byte tlab_epoch[2], answered[2];
bit held[2];

inline log(is_w) { is_marked = is_marked || (is_w && logs_stores && !has_ended) }

proctype mutator(bit me) {
    bit value, was_seen;
end:
    do
    :: atomic { me == 1 && !holder_exists -> holder_colour = tlab_epoch[me]; holder_exists = 1 }
    :: tlab_epoch[me] = epoch
    :: /* A load, with its barrier. */
        atomic { holder_exists -> value = slot; was_seen = is_seen };
        if
        :: logs_loads && !was_seen -> log(value); is_seen = is_seen || slot == value
        :: else
        fi;
        atomic { held[me] = held[me] || value; value = 0; was_seen = 0 }
    :: /* A store of W or of null, with its barrier. */
        atomic { holder_exists -> value = slot && logs_stores };
        log(value);
        atomic { if :: slot = held[me] :: slot = 0 fi; is_seen = 0; value = 0 }
    :: held[me] = 0
    :: atomic {
            answered[me] < round ->
            log(round == 1 && held[me]);
            tlab_epoch[me] = epoch;
            answered[me] = round
        }
    od
}

inline run_round() {
    round++;
    answered[0] == round && answered[1] == round
}

init {
    atomic {
        held[0] = 1;
#ifndef NEW_HOLDER
        holder_exists = 1;
#endif
        run mutator(0);
        run mutator(1)
    };
#ifdef ALLOCATE_BLACK
    epoch = BLACK;
#else
    epoch = GREY;
#endif
    logs_stores = 1;
#ifndef SKIP_LOAD_LOG
    logs_loads = 1;
#endif
    run_round();
    epoch = BLACK;
    run_round();
#ifndef SKIP_THIRD_ROUND
    run_round();
#endif
    logs_loads = 0;
    is_marked = is_marked || (slot && holder_colour != BLACK);
    atomic { has_ended = 1; assert(is_marked || !(slot || held[0] || held[1])) }
}
