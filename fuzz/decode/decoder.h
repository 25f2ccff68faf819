#pragma once

namespace sendcheck::fuzz {

/// Sets `decode_accesses`. It needs Capstone, so it is not part of the engine.
void use_decoder();

} // namespace sendcheck::fuzz
