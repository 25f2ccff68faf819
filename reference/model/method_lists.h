// The method lists of one class, and the order in which they are searched.
#pragma once

#include "scenario/scenario.h"

#include <unordered_map>

namespace sendcheck::reference {

struct Definition {
  scenario::SelectorId selector;
  scenario::ImpId imp;
  std::uint32_t types = 0; ///< As in an event.
};

struct MethodList {
  const scenario::Step* origin; ///< The step that made it; null for the list of rule 17.
  std::vector<Definition> methods;
};

class MethodLists {
public:
  struct Place {
    std::size_t list, position;
    bool operator==(const Place&) const = default;
  };

  /// Past `most_scanned` methods, an index gives what the scan would.
  explicit MethodLists(std::size_t most_scanned = 256) : most_scanned_(most_scanned) {}

  /// Oldest first.
  [[nodiscard]] const std::vector<MethodList>& all() const { return lists_; }
  scenario::ImpId& imp(Place place) { return lists_[place.list].methods[place.position].imp; }

  /// Makes it the newest.
  void add(MethodList list) {
    method_count_ += list.methods.size();
    lists_.push_back(std::move(list));
    for (; method_count_ > most_scanned_ && indexed_ < lists_.size(); ++indexed_) {
      for (std::size_t position = lists_[indexed_].methods.size(); position-- > 0;) {
        index_[lists_[indexed_].methods[position].selector].push_back({indexed_, position});
      }
    }
  }

  /// The first method with the selector that `accepts` takes. Rules 3 and 5: the newest list first,
  /// and in a list the earliest entry.
  template <class Accepts>
  [[nodiscard]] std::optional<Place> search(scenario::SelectorId selector, Accepts accepts) const {
    if (indexed_ != 0) {
      return search_index(selector, accepts);
    }
    for (std::size_t list = lists_.size(); list-- > 0;) {
      for (std::size_t position = 0; position < lists_[list].methods.size(); ++position) {
        if (lists_[list].methods[position].selector == selector && accepts(Place{list, position})) {
          return Place{list, position};
        }
      }
    }
    return {};
  }

private:
  template <class Accepts>
  std::optional<Place> search_index(scenario::SelectorId selector, Accepts& accepts) const {
    const auto known = index_.find(selector);
    const auto places = known == index_.end() ? std::span<const Place>() : known->second;
    const auto found = std::find_if(places.rbegin(), places.rend(), accepts);
    return found == places.rend() ? std::nullopt : std::optional(*found);
  }

  std::vector<MethodList> lists_;
  std::size_t most_scanned_, method_count_ = 0, indexed_ = 0;
  std::unordered_map<scenario::SelectorId, std::vector<Place>> index_; ///< Last searched first.
};

} // namespace sendcheck::reference
