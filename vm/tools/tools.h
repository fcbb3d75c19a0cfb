// The tools watch a running VM through its events. Nothing in the core names them: the launcher attaches them, and a
// program that embeds the VM may leave them out.
#pragma once

// Adds the listeners that `options` asks for. Precedes vm_create.
void tools_attach(void);

// The launcher has found the program's main class, and is about to run it.
void tools_note_program_found(void);
