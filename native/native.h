// The one thing that native/ gives the VM.
#pragma once

#include "vm/natives.h"

extern const NativeInterface native_interface;
