// From the words of a backtrace to java.lang.StackTraceElements.
#pragma once

#include "vm/stack/backtrace.h"

bool stack_trace_fill_element(Thread *thread, Handle element, BacktraceEntry entry);

// A StackTraceElement[]; null for a record of no thread.
Handle stack_trace_new(Thread *thread, Backtrace trace);
