// Passing work from a busy worker to an idle one.
#include "gc/trace/worklist.h"

// Fewer items than this are not worth waking another worker for.
enum { FEWEST_ITEMS_TO_SHARE = 4 };

void team_begin(Team *team, unsigned size) {
    team->size = size;
    team->idle = 0;
    team->work_is_wanted = false;
}

static void update_wanted(Team *team) { STORE_RELAXED(&team->work_is_wanted, team->idle > team->offers.count); }

// The oldest items are nearest the roots, and so likely to lead to the most work.
static Worklist split_off_half(Worklist *work) {
    Worklist half = {0};
    size_t count = work->items.count >= FEWEST_ITEMS_TO_SHARE ? work->items.count / 2 : 0;
    for (size_t i = 0; i < count; i++) worklist_push(&half, work->items.items[i]);
    work->items.count -= count;
    if (count > 0) memmove(work->items.items, work->items.items + count, work->items.count * sizeof(void *));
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

void worklist_offer(Worklist *work, Team *team) {
    Worklist half = split_off_half(work);
    if (half.items.count == 0 && half.runs.count == 0) return;
    pthread_mutex_lock(&team->lock);
    VECTOR_PUSH(&team->offers, half);
    update_wanted(team);
    pthread_mutex_unlock(&team->lock);
    pthread_cond_signal(&team->changed);
}

bool worklist_steal(Worklist *work, Team *team) {
    pthread_mutex_lock(&team->lock);
    team->idle++;
    update_wanted(team);
    while (team->offers.count == 0 && team->idle < team->size) pthread_cond_wait(&team->changed, &team->lock);
    bool found = team->offers.count > 0;
    if (found) {
        free(work->items.items);
        free(work->runs.items);
        *work = team->offers.items[--team->offers.count];
        team->idle--;
        update_wanted(team);
    }
    pthread_mutex_unlock(&team->lock);
    if (!found) pthread_cond_broadcast(&team->changed);
    return found;
}

void worklist_leave(Worklist *work, Team *team) {
    pthread_mutex_lock(&team->lock);
    if (work->items.count + work->runs.count > 0) {
        VECTOR_PUSH(&team->offers, *work);
        *work = (Worklist){0};
    }
    team->size--;
    update_wanted(team);
    pthread_mutex_unlock(&team->lock);
    pthread_cond_broadcast(&team->changed);
}
