#pragma once

#include "fuzz/adapters/adapter.h"
#include "support/library.h"

namespace sendcheck::fuzz {

/// The runtime behind a library that implements <sendcheck/plugin.h>.
/// Throws InputError, naming what is wrong with it.
std::unique_ptr<Adapter> make_plugin_adapter(Library library);

} // namespace sendcheck::fuzz
