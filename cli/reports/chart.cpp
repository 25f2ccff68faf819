#include "cli/reports/chart.h"

#include <cmath>

namespace sendcheck::cli {
namespace {

constexpr double left = 52, right = 320, top = 10, bottom = 160;

/// From zero to `most`, in at most four round steps.
struct Axis {
  explicit Axis(double most) {
    const double power = std::pow(10, std::floor(std::log10(std::max(most / 4, 1.0))));
    for (const double factor : {10, 5, 2, 1}) {
      step = 4 * factor * power >= most ? factor * power : step;
    }
    steps = std::max(1, static_cast<int>(std::ceil(most / step)));
  }
  [[nodiscard]] double place(double value, double from, double to) const {
    return from + (to - from) * value / (step * steps);
  }

  double step = 1;
  int steps;
};

std::string tick(double value) {
  const auto whole = static_cast<std::uint64_t>(value);
  return value >= 1e6   ? fmt::format("{:g}M", value / 1e6)
         : value >= 1e5 ? fmt::format("{:g}k", value / 1e3)
                        : grouped(whole);
}

} // namespace

void add_chart(Page& page, std::string_view caption,
               const std::vector<fuzz::CoverageSample>& samples,
               std::uint64_t fuzz::CoverageSample::* count) {
  if (samples.empty() || samples.back().*count == 0) {
    return;
  }
  const double seconds = samples.back().seconds;
  const auto [unit, unit_name] = seconds > 4 * 3600 ? std::pair{3600.0, "h"}
                                 : seconds > 240    ? std::pair{60.0, "min"}
                                                    : std::pair{1.0, "s"};
  const Axis time(seconds / unit), amount(static_cast<double>(samples.back().*count));
  page.add(R"(<figure><figcaption><b>{0}</b> {1}</figcaption>)"
           R"(<svg viewBox="0 0 345 185" role="img" aria-label="{1} over time, ending at {0}">)",
           grouped(samples.back().*count), caption);
  for (int index = 0; index <= amount.steps; ++index) {
    const double value = index * amount.step;
    page.add(R"(<path class="grid" d="M{0} {2:.1f}H{1}"/>)"
             R"(<text x="{0}" y="{2:.1f}" dx="-7" dy="4" text-anchor="end">{3}</text>)",
             left, right, amount.place(value, bottom, top), tick(value));
  }
  for (int index = 0; index <= time.steps; ++index) {
    const double value = index * time.step;
    page.add(R"(<text x="{:.1f}" y="{}" dy="18" text-anchor="middle">{} {}</text>)",
             time.place(value, left, right), bottom, tick(value), unit_name);
  }
  std::string line = fmt::format("M{} {}", left, bottom);
  for (const fuzz::CoverageSample& sample : samples) {
    line += fmt::format("L{:.1f} {:.1f}", time.place(sample.seconds / unit, left, right),
                        amount.place(static_cast<double>(sample.*count), bottom, top));
  }
  page.add(R"(<path class="area" d="{0}V{1}Z"/><path class="line" d="{0}"/></svg></figure>)"
           "\n",
           line, bottom);
}

} // namespace sendcheck::cli
