// The program's optional parts are shared objects that lie beside it, or where `meson install` puts them.
#pragma once

// The path of the one with this file name, or NULL if it is in neither place. The caller frees it.
char *module_path(const char *name);
