// The guard is a place to jump back to. An access holds no lock and calls no Java, so the jump skips nothing.
#include "native/mapped_fault.h"

#include <setjmp.h>

static __thread sigjmp_buf *volatile guard;

// The signal mask is not saved, which would take a system call. The handler leaves it as it is instead.
bool mapped_fault_guard(GuardedAccess *access, const Call *call) {
    assert(!guard);
    sigjmp_buf place;
    if (sigsetjmp(place, false)) {
        guard = NULL;
        return false;
    }
    guard = &place;
    bool done = access(call);
    guard = NULL;
    return done;
}

void mapped_fault_escape(void) {
    if (guard) siglongjmp(*guard, 1);
}
