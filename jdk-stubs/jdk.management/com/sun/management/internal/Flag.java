package com.sun.management.internal;

import com.sun.management.VMOption;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Stands in for the JDK's view of a HotSpot flag. gari's flags come from its option table, and two can be written. */
final class Flag {
    private static final String DUMP_SWITCH = "HeapDumpOnOutOfMemoryError", DUMP_PATH = "HeapDumpPath";
    private static final Set<String> WRITTEN = ConcurrentHashMap.newKeySet();

    private final VMOption option;

    private Flag(VMOption option) {
        this.option = option;
    }

    /** Returns null if there is no such flag. */
    static Flag getFlag(String name) {
        String value = valueOf(name);
        if (value == null) return null;
        VMOption.Origin origin = wasGiven(name) ? VMOption.Origin.VM_CREATION : VMOption.Origin.DEFAULT;
        if (WRITTEN.contains(name)) origin = VMOption.Origin.MANAGEMENT;
        return new Flag(new VMOption(name, value, name.equals(DUMP_SWITCH) || name.equals(DUMP_PATH), origin));
    }

    /** The JDK only searches this list for flags that can be written, so no other belongs in it. */
    static List<Flag> getAllFlags() {
        return List.of(getFlag(DUMP_SWITCH), getFlag(DUMP_PATH));
    }

    VMOption getVMOption() {
        return option;
    }

    boolean isWriteable() {
        return option.isWriteable();
    }

    boolean isExternal() {
        return true;
    }

    /** The JDK picks the setter by the class of this value. Each setter therefore serves one flag. */
    Object getValue() {
        return option.getName().equals(DUMP_SWITCH) ? Boolean.valueOf(option.getValue()) : option.getValue();
    }

    static void setBooleanValue(String name, boolean value) {
        setDumpSwitch(value);
        WRITTEN.add(name);
    }

    static void setStringValue(String name, String value) {
        setDumpPath(value);
        WRITTEN.add(name);
    }

    private static native String valueOf(String name);

    private static native boolean wasGiven(String name);

    private static native void setDumpSwitch(boolean on);

    private static native void setDumpPath(String path);
}
