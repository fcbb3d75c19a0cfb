// What machine code carries with it, so that its frames can be understood.
//
// A site is a call in the code: of a method, of the runtime, or of the stub that leaves for the interpreter. A frame
// that is not running is always at one. Its description says where the roots are, and which interpreted frames it
// stands for: one for the compiled method and one for each that is inlined there, with the place of each slot's value.
//
// Descriptions are records in one array of 16-bit words. Neighbouring sites have much in common, so a record that
// exists already is not written again.
#pragma once

#include "vm/compiler/registers/allocation.h"

// Where a value is: a kind in the top three bits, and a Location or a number below them.
typedef uint16_t Place;

typedef enum { PLACE_INT, PLACE_BITS, PLACE_REFERENCE, PLACE_NUMBER, PLACE_OBJECT, PLACE_VIRTUAL } PlaceKind;
enum { PLACE_INDEX_BITS = 13 };

static inline PlaceKind place_kind(Place place) { return place >> PLACE_INDEX_BITS; }
static inline uint16_t place_index(Place place) { return place & ((1 << PLACE_INDEX_BITS) - 1); }

typedef struct __attribute__((packed, aligned(2))) {
    uint32_t caller; // Where its record starts; zero in the compiled method's own.
    uint16_t code;   // Among the numbers.
    uint16_t instruction, count;
    struct {
        uint16_t slot;
        Place place;
    } values[];
} FrameRecord;

typedef struct {
    uint16_t count;
    Location locations[];
} RootsRecord;

// A site's virtual objects follow one another, and end with one whose class is zero.
typedef struct {
    uint16_t class;  // Among the numbers.
    uint16_t length; // If it is no array, this says whether it is a box that valueOf has to make.
    uint16_t count;
    struct {
        uint16_t offset, letter; // The letter is zero for the number of times that the object is locked.
        Place place;
    } fields[];
} ObjectRecord;

typedef struct {
    uint32_t offset;                 // Of its return address, from the code's start.
    uint32_t frame, roots, virtuals; // Where those records start. The last two may be zero, for none.
    uint8_t reason;
    bool completes, has_result, catches; // See Node.
} Site;

// From this offset on, the code works for the frames of that record, which has no values. At a method's very start and
// end its frame is not on the stack.
typedef struct {
    uint32_t offset;
    uint32_t record : 31;
    bool has_frame : 1;
} Stretch;

// If an instruction in this range touches a mapped file that is gone, the code goes on at `exit`.
typedef struct {
    uint32_t start, end, exit;
} Fault;

typedef struct {
    uint32_t start, end;
    const int32_t *exit;
} PendingFault;

// Machine code that has not been installed yet.
struct MachineCode {
    const Allocation *allocation;
    const void *emitter;
    uint32_t size, common_size; // The second is without the rare paths.
    LIST(Site) sites;
    LIST(Stretch) stretches;
    LIST(uint16_t) words;
    LIST(int64_t) numbers; // Constants, and the addresses of Codes and Classes. The first is unused.
    LIST(PendingFault) faults;

    uint32_t *known_records; // A hash table of their starts.
    LIST(const Value *) references;
};

MachineCode *machine_code_new(const Allocation *allocation, const void *emitter);

// Returns the site's number.
uint32_t machine_code_add_site(MachineCode *machine, const Node *node, uint32_t offset, bool is_safepoint);

// An origin of NULL goes on with the last one.
void machine_code_add_stretch(MachineCode *machine, Origin *origin, uint32_t offset, bool has_frame);
