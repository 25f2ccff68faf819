// Reads and checks what a plugin says about itself.
#pragma once

#include "fuzz/include/sendcheck/plugin.h"
#include "reference/model/profile.h"
#include "support/library.h"

namespace sendcheck::fuzz {

struct PluginTable {
  /// Fields that the plugin is too old to have are zero.
  sendcheck_plugin functions;
  /// What the plugin states, and what follows from the functions that it leaves out.
  reference::Profile profile;
};

/// Throws InputError, naming what is wrong.
PluginTable read_plugin_table(const Library& library);

} // namespace sendcheck::fuzz
