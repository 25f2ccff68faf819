// Values as bytes, for another process of the same build. It lays them out alike, and is trusted.
#pragma once

#include "scenario/scenario.h"

#include <cstring>

namespace sendcheck::scenario {

template <class Value>
concept Plain = std::is_trivially_copyable_v<Value>;

class Packer {
public:
  [[nodiscard]] const std::string& bytes() const { return bytes_; }

  template <class... Values>
  Packer& operator()(const Values&... values) {
    (put(values), ...);
    return *this;
  }

private:
  void put(const Plain auto& value) {
    bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
  template <class List>
    requires(!Plain<List>)
  void put(const List& list) {
    put(list.size());
    if constexpr (Plain<typename List::value_type>) {
      bytes_.append(reinterpret_cast<const char*>(list.data()), list.size() * sizeof list[0]);
    } else {
      for (const auto& item : list) {
        put(item);
      }
    }
  }
  void put(const CallShape& shape) { (*this)(shape.result, shape.arguments); }
  void put(const Body& body) { (*this)(body.imp, body.steps); }
  /// Without what it expects, and where it was written.
  void put(const Step& step);
  void put(const Scenario& scenario);

  std::string bytes_;
};

/// Gives the values back in the order in which they were packed. The bytes must outlive it.
class Unpacker {
public:
  explicit Unpacker(std::string_view bytes) : rest_(bytes) {}

  template <class... Values>
  void operator()(Values&... values) {
    (get(values), ...);
  }
  template <class Value>
  Value take() {
    Value value{};
    get(value);
    return value;
  }

private:
  void copy_to(void* place, std::size_t size) {
    rest_.remove_prefix(rest_.copy(static_cast<char*>(place), size));
  }
  void get(Plain auto& value) { copy_to(&value, sizeof value); }
  template <class List>
    requires(!Plain<List>)
  void get(List& list) {
    list.resize(take<std::size_t>());
    if constexpr (Plain<typename List::value_type>) {
      copy_to(list.data(), list.size() * sizeof list[0]);
    } else {
      for (auto& item : list) {
        get(item);
      }
    }
  }
  void get(CallShape& shape) { (*this)(shape.result, shape.arguments); }
  void get(Body& body) { (*this)(body.imp, body.steps); }
  void get(Step& step);
  void get(Scenario& scenario);

  std::string_view rest_;
};

} // namespace sendcheck::scenario
