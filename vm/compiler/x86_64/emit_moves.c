// Moving values between registers and the frame.
#include "vm/compiler/x86_64/emitter.h"

static bool is_xmm(Location location) { return location >= XMM0 && location <= XMM15; }

Operand operand_at(Location location) {
    return location < FIRST_SLOT ? in_register(location)
                                 : at_offset(RSP, (location - FIRST_SLOT) * (int64_t)sizeof(Slot));
}

void emit_move(Emitter *e, Location to, Location from) {
    Assembler *as = &e->as;
    assert(to != NOWHERE && from != NOWHERE);
    if (to == from) return;
    if (to >= FIRST_SLOT && from >= FIRST_SLOT) {
        emit_move(e, RAX, from);
        emit_move(e, to, RAX);
    } else if (is_xmm(to)) {
        emit_op(as, is_xmm(from) ? X86_MOVAPS : X86_MOVD_TO_XMM | WIDE, to, operand_at(from));
    } else if (is_xmm(from)) {
        emit_op(as, X86_MOVD_FROM_XMM | WIDE, from, operand_at(to));
    } else if (to >= FIRST_SLOT) {
        emit_op(as, X86_STORE | WIDE, from, operand_at(to));
    } else {
        emit_op(as, X86_LOAD | WIDE, to, operand_at(from));
    }
}

void emit_move_of(Emitter *e, Location to, Location from, const Node *node) {
    if (from != NOWHERE) return emit_move(e, to, from);
    int64_t bits = node->type == TYPE_INT ? (uint32_t)node->value : node->value;
    if (is_xmm(to)) {
        emit_op(&e->as, bits ? X86_MOVSD : X86_XORPS, to, bits ? literal(e, bits) : in_register(to));
    } else if (to < FIRST_SLOT) {
        emit_load_constant(&e->as, to, bits);
    } else if (fits_32_bits(bits)) {
        emit_immediate(&e->as, X86_STORE_IMMEDIATE | WIDE, 0, operand_at(to), 4, bits);
    } else {
        emit_load_constant(&e->as, RAX, bits);
        emit_move(e, to, RAX);
    }
}

static bool is_still_read(const MoveList *moves, Location location) {
    FOR_EACH(move, *moves) if (move.from == location && move.to != location) return true;
    return false;
}

// A move can be made once nothing is waiting to read its target. When none can, the rest form cycles, and one value
// steps aside into a scratch register.
void emit_moves(Emitter *e, MoveList moves) {
    Move pending[moves.count + 1];
    if (moves.count > 0) moves.items = memcpy(pending, moves.items, moves.count * sizeof(Move));
    while (moves.count > 0) {
        uint32_t before = moves.count;
        for (uint32_t i = moves.count; i-- > 0;) {
            if (pending[i].to != pending[i].from && is_still_read(&moves, pending[i].to)) continue;
            emit_move_of(e, pending[i].to, pending[i].from, pending[i].node);
            pending[i] = pending[--moves.count];
        }
        if (moves.count < before) continue;
        Location blocked = pending[0].to;
        emit_move(e, RDX, blocked);
        for (uint32_t i = 0; i < moves.count; i++)
            if (pending[i].from == blocked) pending[i].from = RDX;
    }
}
