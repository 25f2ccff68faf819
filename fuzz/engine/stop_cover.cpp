#include "fuzz/engine/stop_cover.h"

#include <algorithm>

namespace sendcheck::fuzz {
namespace {

// Watching the other threads costs about this many plain runs.
constexpr std::size_t cost_of_watching = 24;

bool is_frame(const Access& access) {
  return access.kind == Access::Kind::frame;
}

bool is_unknown(const Access& access) {
  return access.kind == Access::Kind::unknown;
}

/// Ranges of addresses, in order and apart.
class Footprint {
public:
  Footprint(std::vector<Access> accesses, bool with_reads) {
    std::ranges::sort(accesses, {}, &Access::begin);
    for (const Access& access : accesses) {
      if (!with_reads && access.kind == Access::Kind::read) {
        continue;
      }
      if (ranges_.empty() || ranges_.back().end < access.begin) {
        ranges_.push_back(access);
      }
      ranges_.back().end = std::max(ranges_.back().end, access.end);
    }
  }

  [[nodiscard]] bool meets(const Access& access) const {
    const auto next = std::ranges::upper_bound(ranges_, access.begin, {}, &Access::end);
    return next != ranges_.end() && next->begin < access.end;
  }

private:
  std::vector<Access> ranges_;
};

} // namespace

StopCover::StopCover(const Run& whole) : whole_(whole), is_covered_(whole.path.size() + 1) {
  for (std::uint32_t stop = 0; stop <= is_covered_.size(); ++stop) {
    const auto first = std::ranges::lower_bound(whole.accesses, stop, {}, &Access::stop);
    first_access_.push_back(static_cast<std::uint32_t>(first - whole.accesses.begin()));
  }
  for (std::uint32_t stop = 0; stop < is_covered_.size(); ++stop) {
    if (stop <= 1 || std::ranges::any_of(after(stop - 1), is_unknown)) {
      stretches_.push_back({stop});
    }
    stretch_of_.push_back(static_cast<std::uint32_t>(stretches_.size() - 1));
    stretches_.back().runs_left += std::ranges::all_of(after(stop), is_frame) ? 0U : 1U;
  }
}

std::span<const Access> StopCover::after(std::uint32_t stop) const {
  static constexpr Access anything{Access::Kind::unknown};
  // The record may have been cut short.
  return whole_.accesses.empty() || stop >= whole_.accesses.back().stop
             ? std::span(&anything, 1)
             : std::span(whole_.accesses)
                   .subspan(first_access_[stop], first_access_[stop + 1] - first_access_[stop]);
}

std::optional<StopCover::Next> StopCover::next_for(std::uint32_t stop) const {
  if (is_covered_[stop]) {
    return {};
  }
  // Addresses mean the same only in runs from one snapshot.
  const Stretch& stretch = stretches_[stretch_of_[stop]];
  if (whole_.snapshot == 0 || stretch.pause != 0 || stretch.runs_left < 2 * cost_of_watching) {
    return Next{stop, false};
  }
  // An early stop is quicker to reach than one deep in a loop.
  while (stop > stretch.first && !is_covered_[stop - 1]) {
    --stop;
  }
  return Next{stop, true};
}

void StopCover::note(Next done, const Run& run) {
  Stretch& stretch = stretches_[stretch_of_[done.stop]];
  spread(done.stop, is_frame);
  stretch.pause -= stretch.pause != 0 ? 1 : 0;
  if (!done.notes_accesses) {
    return;
  }
  std::size_t spared = 0;
  if (run.snapshot == whole_.snapshot && !run.accesses.empty() &&
      std::ranges::none_of(run.accesses, is_unknown)) {
    const Footprint written(run.accesses, false), touched(run.accesses, true);
    spared = spread(done.stop, [&](const Access& access) {
      return !is_unknown(access) &&
             !(access.kind == Access::Kind::read ? written : touched).meets(access);
    });
  }
  stretch.pause = spared < cost_of_watching ? cost_of_watching : 0;
}

std::size_t StopCover::spread(std::uint32_t stop,
                              const std::function<bool(const Access&)>& is_harmless) {
  std::uint32_t first = stop, last = stop;
  while (first > 1 && std::ranges::all_of(after(first - 1), is_harmless)) {
    --first;
  }
  while (last + 1 < is_covered_.size() && std::ranges::all_of(after(last), is_harmless)) {
    ++last;
  }
  std::size_t spared = 0;
  for (std::uint32_t each = first; each <= last; ++each) {
    spared += !is_covered_[each] && !std::ranges::all_of(after(each), is_frame) ? 1U : 0U;
    is_covered_[each] = true;
  }
  std::size_t& left = stretches_[stretch_of_[stop]].runs_left;
  left -= std::min(left, spared);
  return spared;
}

} // namespace sendcheck::fuzz
