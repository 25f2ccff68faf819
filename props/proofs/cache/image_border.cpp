#include "props/proofs/cache/image_border.h"

#include "props/proofs/report/undecided.h"

#include <algorithm>

namespace sendcheck::proofs {

void ImageBorder::check(const Instruction& instruction) {
  const bool is_import = library_.imports.contains(instruction.address);
  if (library_.segment_at(instruction.address)->is_of_another_image != is_in_another_image_ ||
      (is_in_another_image_ && !is_import && depends_on_its_place(instruction))) {
    throw Undecided("the code depends on where an image is linked, at " + instruction.location());
  }
  is_in_another_image_ &= !is_import;
}

std::optional<std::uint64_t> ImageBorder::imported_by(const Instruction& instruction) const {
  const auto import = library_.imports.find(instruction.address);
  return import == library_.imports.end() ? std::nullopt
                                          : std::optional(library_.pointers.at(import->second));
}

bool ImageBorder::depends_on_its_place(const Instruction& instruction) const {
  const auto uses_own_address = [](const Step& step) {
    return std::ranges::any_of(step.operands, [](const Operand& operand) {
      return operand.is_register && operand.reg == image_base;
    });
  };
  const auto shares_bytes = [&](const auto& import) {
    return instruction.address < import.first + library_.import_jump_size() &&
           import.first < instruction.address + instruction.size;
  };
  const Library::Segment* segment = library_.segment_at(instruction.address);
  const bool has_destination = instruction.flow == Flow::jump || instruction.flow == Flow::branch ||
                               instruction.flow == Flow::call;
  return (has_destination && library_.segment_at(instruction.destination) != segment) ||
         std::ranges::any_of(instruction.steps, uses_own_address) ||
         std::ranges::any_of(library_.imports, shares_bytes);
}

} // namespace sendcheck::proofs
