// The other runtimes on Linux. Their libraries are opened at run time, so no header is needed.
#pragma once

#include "fuzz/adapters/adapter.h"
#include "support/library.h"

namespace sendcheck::fuzz {

std::unique_ptr<Adapter> make_gcc_adapter(Library library);
std::unique_ptr<Adapter> make_objfw_adapter(Library library);
std::unique_ptr<Adapter> make_libobjc2_adapter(Library library);

} // namespace sendcheck::fuzz
