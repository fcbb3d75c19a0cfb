#include "lab/log/order.h"

#include "lab/log/heading.h"
#include "lab/log/openj9.h"

// The direction is decided after this many steps in time, or this much text.
#define ENOUGH_STEPS 64
#define ENOUGH_TEXT (8 * MB)

// The lines of two JVMs that take turns step back as often as forward.
static bool runs_backwards(const Order *order) { return order->steps_back > 2 * order->steps_forward; }

static void count_step(Order *order, const char *line) {
    Heading heading = heading_of(line, false);
    double place = heading_place(&heading);
    if (isnan(place)) place = openj9_time_of(line);
    if (isnan(place)) return;
    order->steps_forward += order->has_place && place > order->last_place;
    order->steps_back += order->has_place && place < order->last_place;
    order->last_place = place;
    order->has_place = true;
}

void order_add(void *context, char *line, size_t number) {
    Order *order = context;
    if (order->is_decided && !runs_backwards(order)) {
        order->visit(order->context, line, number);
        return;
    }
    size_t size = strlen(line) + 1;
    VECTOR_PUSH(&order->held, (HeldLine){memcpy(allocate_zeroed(size, 1), line, size), number});
    if (order->is_decided) return;
    count_step(order, line);
    order->held_size += size + sizeof(HeldLine);
    order->is_decided = order->steps_forward + order->steps_back >= ENOUGH_STEPS || order->held_size >= ENOUGH_TEXT;
    if (order->is_decided && !runs_backwards(order)) order_flush(order);
}

void order_flush(Order *order) {
    size_t count = order->held.count;
    for (size_t i = 0; i < count; i++) {
        HeldLine *line = &order->held.items[runs_backwards(order) ? count - 1 - i : i];
        order->visit(order->context, line->text, line->number);
        free(line->text);
    }
    free(order->held.items);
    memset(&order->held, 0, sizeof order->held);
}
