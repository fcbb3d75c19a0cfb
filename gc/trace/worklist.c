// Passing work from a busy worker to an idle one.
#include "gc/trace/worklist.h"

enum { LONGEST_PATH = 128 };

// How often a thief looks at all the offers before it goes to sleep.
enum { TRIES_BEFORE_SLEEP = 300 };

static unsigned count_offers(const Team *team) {
    unsigned count = 0;
    for (unsigned i = 0; i < team->size; i++) count += __atomic_load_n(&team->offers[i], __ATOMIC_SEQ_CST) != NULL;
    return count;
}

bool team_has_offers(const Team *team) { return count_offers(team) > 0; }

void team_begin(Team *team, unsigned size) {
    team->size = MAX(team->size, size);
    team->pending = count_offers(team);
}

static bool is_empty(const Worklist *work) { return work->items.count + work->runs.count == 0; }

static void release(Worklist *work) {
    free(work->items.items);
    free(work->runs.items);
}

void team_discard_offers(Team *team) {
    for (unsigned i = 0; i < team->size; i++) {
        AUTO_FREE Worklist *offer = team->offers[i];
        if (offer) release(offer);
        team->offers[i] = NULL;
    }
}

// The caller has just changed an offer or `pending`. A sleeper counts itself before it looks at those.
static void wake_sleepers(Team *team, bool all) {
    if (__atomic_load_n(&team->sleeping, __ATOMIC_SEQ_CST) == 0) return;
    pthread_mutex_lock(&team->lock);
    pthread_mutex_unlock(&team->lock);
    all ? pthread_cond_broadcast(&team->changed) : pthread_cond_signal(&team->changed);
}

static void stop_being_busy(Team *team) {
    if (__atomic_sub_fetch(&team->pending, 1, __ATOMIC_SEQ_CST) == 0) wake_sleepers(team, true);
}

// ---- Offering ----

// A short list is the path from a root, and each item on it leads to about as much work as all the later ones together.
// Its older half would be nearly everything, so it is dealt out in turn. A long one is cut, which keeps neighbours
// together.
static Worklist split_off_half(Worklist *work) {
    Worklist half = {0};
    size_t count = work->items.count, kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (count <= LONGEST_PATH ? i % 2 == 1 : i < count / 2)
            worklist_push(&half, work->items.items[i]);
        else
            work->items.items[kept++] = work->items.items[i];
    }
    work->items.count = kept;
    for (size_t i = 0; i < work->runs.count; i++) {
        SlotRun *run = &work->runs.items[i];
        char *middle = run->start + align_down(range_size(*run) / 2, WORKLIST_PIECE);
        if (middle == run->start) continue;
        VECTOR_PUSH(&half.runs, (SlotRun){middle, run->end});
        run->end = middle;
        break;
    }
    return half;
}

static void offer(Worklist work, Team *team) {
    Worklist *copy = reallocate(NULL, 1, sizeof work);
    *copy = work;
    __atomic_add_fetch(&team->pending, 1, __ATOMIC_SEQ_CST);
    __atomic_store_n(&team->offers[this_worker.index], copy, __ATOMIC_SEQ_CST);
    wake_sleepers(team, false);
}

void worklist_look_at_team(Worklist *work, Team *team) {
    workers_count(WORKLIST_SHARE_PERIOD);
    workers_poll();
    if (LOAD_RELAXED(&team->idle) == 0 || LOAD_RELAXED(&team->offers[this_worker.index])) return;
    Worklist half = split_off_half(work);
    if (!is_empty(&half)) offer(half, team);
}

static Worklist *take_offer(Team *team, unsigned index) {
    return LOAD_RELAXED(&team->offers[index]) ? __atomic_exchange_n(&team->offers[index], NULL, __ATOMIC_ACQUIRE)
                                              : NULL;
}

// A worker has one place for an offer, so it takes back any that is still there. That may be very long, and so it is
// not the one that is copied.
void worklist_leave(Worklist *work, Team *team) {
    AUTO_FREE Worklist *earlier = take_offer(team, this_worker.index);
    if (earlier) {
        for (size_t i = 0; i < work->items.count; i++) worklist_push(earlier, work->items.items[i]);
        for (size_t i = 0; i < work->runs.count; i++) VECTOR_PUSH(&earlier->runs, work->runs.items[i]);
        release(work);
        *work = *earlier;
        stop_being_busy(team);
    }
    if (!is_empty(work)) {
        offer(*work, team);
        *work = (Worklist){0};
    }
    stop_being_busy(team);
}

// ---- Stealing ----

// Each thief starts at its own offer, so that they do not all rush for the same one. The offer's count in `pending`
// becomes the thief's.
static bool try_steal(Worklist *work, Team *team) {
    for (unsigned i = 0; i < team->size; i++) {
        AUTO_FREE Worklist *stolen = take_offer(team, (this_worker.index + i) % team->size);
        if (!stolen) continue;
        release(work);
        stolen->done = work->done;
        *work = *stolen;
        return true;
    }
    return false;
}

static bool is_over(const Team *team) { return __atomic_load_n(&team->pending, __ATOMIC_SEQ_CST) == 0; }

static void sleep_until_changed(Team *team) {
    pthread_mutex_lock(&team->lock);
    __atomic_add_fetch(&team->sleeping, 1, __ATOMIC_SEQ_CST);
    if (!is_over(team) && !team_has_offers(team)) pthread_cond_wait(&team->changed, &team->lock);
    __atomic_sub_fetch(&team->sleeping, 1, __ATOMIC_RELAXED);
    pthread_mutex_unlock(&team->lock);
}

bool worklist_steal(Worklist *work, Team *team) {
    assert(is_empty(work));
    stop_being_busy(team);
    __atomic_add_fetch(&team->idle, 1, __ATOMIC_RELAXED);
    bool found;
    for (unsigned tries = 1; !(found = try_steal(work, team)) && !is_over(team); tries++) {
        if (workers_idle_in_lockstep()) continue;
        tries < TRIES_BEFORE_SLEEP ? cpu_relax() : sleep_until_changed(team);
    }
    __atomic_sub_fetch(&team->idle, 1, __ATOMIC_RELAXED);
    return found;
}
