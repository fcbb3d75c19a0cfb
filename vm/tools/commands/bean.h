// The native methods of the DiagnosticCommand bean, which offers the table of commands through JMX.
#pragma once

#include "vm/types.h"

// NULL for any other method.
void *command_bean_find_native(const Method *method);
