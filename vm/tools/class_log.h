// -Xlog:class+load and -Xlog:class+unload.
#pragma once

// It listens even while those tags are off, because a program can turn them on through its beans.
void class_log_attach(void);
