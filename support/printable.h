// Names that a program or a file chose, made safe to show on a terminal and to put into JSON.
#pragma once

#include "support/base.h"

// Turns modified or standard UTF-8 into standard UTF-8. A control character or a lone surrogate becomes \uXXXX, and a
// malformed byte \xXX. To be freed.
char *printable_text(const char *text);
