// How a runtime differs from the rules on purpose. The default is no difference.
#pragma once

#include <cstdint>

namespace sendcheck::reference {

/// How long a runtime remembers that a lookup missed.
enum class MissMemory : std::uint8_t {
  exact,  ///< Until a flush, and from the first miss on (rule 49).
  lossy,  ///< As objc4: growth and swizzling may drop it too (rules 46 and 47).
  unsure, ///< Any miss may run the resolver step again.
};

struct Profile {
  MissMemory miss_memory = MissMemory::exact;
};

} // namespace sendcheck::reference
