// The images that load together at each `endimage`.
#pragma once

#include "scenario/trace.h"

#include <map>

namespace sendcheck::fuzz::program {

struct Launch {
  std::vector<std::vector<const scenario::Step*>> images;

  /// Superclasses first, and categories last.
  [[nodiscard]] std::vector<const scenario::Step*> members() const;
  [[nodiscard]] bool has_open_order(bool is_free_in_one_image) const;

  struct Load {
    scenario::Event event;
    std::optional<std::size_t> after; ///< The nearest one that must come first (rule 54).
  };
  [[nodiscard]] std::vector<Load> loads() const;
};

class Launches {
public:
  explicit Launches(const scenario::Scenario& scenario);

  /// The launch that the step is a member of, or ends; else null.
  [[nodiscard]] const Launch* around(const scenario::Step& step) const;

private:
  std::vector<Launch> launches_;
  std::map<const scenario::Step*, std::size_t> indices_;
};

} // namespace sendcheck::fuzz::program
