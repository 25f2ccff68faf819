// An image's own objc_msgSend is put beside the library only for the proof. In a program it lies
// anywhere, so a path may pass from it to the library only by a jump that the linker fills in.
#pragma once

#include "props/proofs/elf/elf_file.h"
#include "props/proofs/lift/ir.h"

#include <optional>

namespace sendcheck::proofs {

/// Follows one path.
class ImageBorder {
public:
  ImageBorder(const Library& library, bool starts_in_another_image)
      : library_(library), is_in_another_image_(starts_in_another_image) {}

  /// Throws Undecided if the path's next instruction means something else in a real program.
  void check(const Instruction& instruction);
  /// Where it leads, if it is a jump that the linker fills in.
  [[nodiscard]] std::optional<std::uint64_t> imported_by(const Instruction& instruction) const;

private:
  [[nodiscard]] bool depends_on_its_place(const Instruction& instruction) const;

  const Library& library_;
  bool is_in_another_image_;
};

} // namespace sendcheck::proofs
