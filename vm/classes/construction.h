// The steps by which a Class is put together, shared by the files of this folder.
#pragma once

#include "support/lock.h"
#include "vm/classes/loader.h"

// Guards the loaders' tables and lists, and the loader constraints. It is never held across a safepoint.
extern pthread_mutex_t classes_lock;

// A blank class, which takes over `arena`. If Metaspace is full it collects, and at worst releases the arena and
// throws. The class must keep the symbols that it gets as `name` and `package`.
Class *class_new(Thread *thread, Loader *loader, bool is_permanent, Arena *arena);

// For a class that is dead, or that was never adopted.
void class_free(Class *class);

// Chooses how much more may be loaded before the next collection, from what has survived this one.
void metaspace_reset_threshold(void);

// Makes the Fields, gives each its offset, and completes the shape.
void class_lay_out(Class *class);

// Builds the vtable. Throws if a method overrides a final one.
bool class_build_vtable(Thread *thread, Class *class);

// Imposes the loader constraints between each method that the class inherits and the one that a call of it runs.
bool class_constrain_overriding(Thread *thread, const Class *class);

// For a class that is being freed.
void class_release_selectors(const Class *class);

// Gives a class the dispatch tables of one with no methods of its own.
void class_inherit_vtable(Class *class);

// The mirror for a class that is laid out; null, with nothing thrown, before mirrors_start.
Handle mirror_new(Thread *thread, Class *class);

// Adds a finished class to its loader's list, where the collector finds it. The caller holds classes_lock.
void loader_adopt(Class *class, Handle mirror);

// Notes that `name` means this class in `loader`, unless it has a meaning already, and returns the class that it means.
// The loader keeps that class alive. With `mirror` not NULL the class is new, and is adopted if it wins. Throws if that
// breaks a loader constraint.
Class *loader_record(Thread *thread, Loader *loader, Class *class, const Handle *mirror);

// The class that the loader constraints prescribe for a name, or NULL; and the news that the name has got its class.
// The caller holds classes_lock.
Class *constraints_required_class(const Loader *loader, Symbol name);
void constraints_note_loaded(const Loader *loader, Class *class);

// Demands that each class named in the descriptor be the same for both classes' loaders (JVMS 5.3.4). `member` is for
// the message of the LinkageError.
bool constraints_impose(Thread *thread, const Class *first, const Class *second, Symbol member, Symbol descriptor);

// Whether the descriptor names a class on which two loaders could disagree.
bool constraints_apply_to(Symbol descriptor);

// Forgets this list of dead loaders, and the classes that are being unloaded. The caller holds classes_lock.
void constraints_purge(Loader *dead);

// class_define, for the boot loader's own files. The bytes are in `arena`, which the class takes over.
Class *class_define_boot(Thread *thread, ClassDefinition *definition, Arena *arena, bool from_jdk);
Class *boot_loader_load(Thread *thread, Symbol name);

// "java/lang" for "java/lang/Object".
Symbol package_of(Symbol class_name);

// Throws a parser's or verifier's error, and frees its message.
void throw_class_error(Thread *thread, ClassError *error);

// ---- For the boot, in this order. ----

void boot_loader_open(void);
void primitive_classes_create(Thread *thread);

// Gives every class so far its mirror, and every later one from then on.
void mirrors_start(Thread *thread);
