// Links an object file to itself. Only a relocation that completes a call, a jump or the taking of
// an address is applied. Data gets a made-up address, where only the stack guard can be read.
// Any other leaves its bytes unsettled.
#pragma once

#include "props/proofs/elf/code.h"
#include "props/proofs/elf/file.h"

namespace sendcheck::proofs::elf {

Code link_alone(const File& file, const std::string& symbol);

} // namespace sendcheck::proofs::elf
