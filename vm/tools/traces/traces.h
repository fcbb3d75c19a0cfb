// -XX:TraceBytecodes and -XX:PrintTranslation. docs/traces.md describes their output.
//
// A traced method is translated with no folding, and with a TRACE instruction in front of each bytecode. Nothing else
// changes, so other methods run at full speed. Translations are printed when their class or the process ends, because
// by then their instructions have been linked.
#pragma once

void traces_attach(void);
