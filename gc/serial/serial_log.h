// The log lines that describe Serial's spaces.
#pragma once

#include "gc/parts/events.h"

void serial_log(const Event *event);
