package com.sun.management.internal;

import com.sun.management.VMOption;
import java.util.List;

/** Stands in for the JDK's view of a HotSpot flag. gari's flags come from its option table, and are all read-only. */
final class Flag {
    private final VMOption option;

    private Flag(VMOption option) {
        this.option = option;
    }

    /** Returns null if there is no such flag. */
    static Flag getFlag(String name) {
        String value = valueOf(name);
        if (value == null) return null;
        VMOption.Origin origin = wasGiven(name) ? VMOption.Origin.VM_CREATION : VMOption.Origin.DEFAULT;
        return new Flag(new VMOption(name, value, false, origin));
    }

    /** The JDK only searches this list for flags that can be written, so none belongs in it. */
    static List<Flag> getAllFlags() {
        return List.of();
    }

    VMOption getVMOption() {
        return option;
    }

    boolean isWriteable() {
        return option.isWriteable();
    }

    private static native String valueOf(String name);

    private static native boolean wasGiven(String name);
}
