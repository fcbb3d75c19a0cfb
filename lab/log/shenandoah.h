// The messages in which Shenandoah says that it held threads up. They are the same in both formats of log.
#pragma once

#include "lab/log/builder.h"

void shenandoah_read(Builder *builder, const char *line);
