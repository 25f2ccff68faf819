#pragma once

#include "fuzz/adapters/adapter.h"
#include "support/library.h"

namespace sendcheck::fuzz {

/// This project's runtime, with every entry point taken from `library`.
std::unique_ptr<Adapter> make_builtin_adapter(Library library);

} // namespace sendcheck::fuzz
