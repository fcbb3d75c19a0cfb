#include "vm/tools_door.h"

const Tools *vm_tools;
