// One adapter for each kind of runtime. Each takes every entry point from its library, and throws
// InputError, naming what is wrong with that.
#pragma once

#include "fuzz/adapters/adapter.h"
#include "support/library.h"

namespace sendcheck::fuzz {

reference::Profile gcc_profile();
reference::Profile libobjc2_profile();
reference::Profile objfw_profile();
/// For a kind of runtime whose library is not at hand. The default one has no differences.
reference::Profile usual_profile(std::string_view kind);

std::unique_ptr<Adapter> make_builtin_adapter(Library library);
std::unique_ptr<Adapter> make_plugin_adapter(Library library);
std::unique_ptr<Adapter> make_gcc_adapter(Library library);
std::unique_ptr<Adapter> make_objfw_adapter(Library library);
std::unique_ptr<Adapter> make_libobjc2_adapter(Library library);

/// Adds what this machine cannot pass in a register.
void rule_out_wide_vectors(reference::Profile& profile);

} // namespace sendcheck::fuzz
