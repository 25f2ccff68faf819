#pragma once

#include <cstddef>
#include <link.h>

namespace sendcheck {

/// Calls `visit(library)` on each library of this process, in the order of loading.
template <class Visit>
void for_each_loaded_library(Visit visit) {
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t, void* own) {
        (*static_cast<Visit*>(own))(*library);
        return 0;
      },
      &visit);
}

} // namespace sendcheck
