// Changes that keep what a scenario's steps are about, and send them another way through the
// runtime. So every basic motif is tried with every kind of call and object.
#include "fuzz/generate/motifs.h"

#include "fuzz/generate/shapes.h"
#include "scenario/parts.h"

namespace sendcheck::fuzz {

using namespace scenario;

namespace {

class Dresser {
public:
  Dresser(Scenario& scenario, Random& random, const StepWeights& weights)
      : scenario_(scenario), steps_(scenario.steps), random_(random), weights_(weights) {}

  void give_signature() {
    const auto send = some_step<Send>();
    if (send != steps_.end()) {
      const Method method = std::get<Send>(send->action).method;
      insert(first_to_mention(method.selector),
             Declare{method, some_shape(random_, weights_.profile())});
    }
  }

  // The old methods of the name keep their types, and all are still called alike.
  void respell_types() {
    const auto change = some_step<LoadCategory, Add, Replace>();
    if (change != steps_.end() && !entries_of(change->action).empty()) {
      const auto entries = entries_of(change->action);
      const Method method = random_.pick(entries).method;
      insert(change, Declare{method, respelled({}, random_)});
    }
  }

  void make_block() {
    if (const std::size_t imps = count_ids(scenario_).imps; imps != 0) {
      insert(steps_.begin(), MakeBlock{id_at<ImpId>(random_.below(imps))});
    }
  }

  void make_lists_small() {
    insert(random_.one_in(2) ? steps_.begin() : some_step<LoadClass, LoadCategory>(),
           SmallLists{true});
  }

  void make_image() {
    const auto is_member = [](const Step& step) {
      return is<LoadClass, LoadCategory>(step.action);
    };
    const auto first = random_.one_in(2) ? steps_.begin() : some_step<LoadClass, LoadCategory>();
    const auto last = std::find_if_not(first, steps_.end(), is_member);
    if (last - first > 1 && weights_.is_on("image"_step) &&
        (last == steps_.end() || !is<BeginImage, EndImage>(last->action))) {
      random_.shuffle(std::span(first, last));
      const auto count = last - first;
      insert(insert(last, EndImage{}) - count, BeginImage{});
    }
  }

  void use_object() {
    const auto send = some_step<Send>();
    const ClassId cls = send != steps_.end() ? target_of(send->action) : no_class;
    const auto object = id_at<ClassId>(count_ids(scenario_).classes);
    const Action made = random_.one_in(4) ? Action(NewTagged{object, cls}) : NewObject{object, cls};
    if (cls == no_class || !weights_.is_on(kind_of(made))) {
      return;
    }
    for (Step& later : std::span(send, steps_.end())) {
      if (auto* message = std::get_if<Send>(&later.action); message && message->target == cls) {
        message->target = object;
      }
    }
    const auto next = insert(send, made) + 1;
    if (random_.one_in(2)) {
      insert(next, random_.one_in(2) ? Action(Synchronize{object})
                                     : Associate{object, initialize_method, object});
    }
  }

  void make_body_throw() {
    if (!scenario_.bodies.empty() && weights_.is_on("throw"_step)) {
      random_.pick(scenario_.bodies).steps.push_back({Throw{}});
    }
  }

  void report_at_end() {
    Writer out(scenario_, steps_.size(), random_, weights_);
    for (std::size_t left = random_.between(1, 4); left != 0; --left) {
      // A class with many changes is the likeliest to be picked.
      const auto change = some_step<LoadCategory, Add, Replace>();
      const bool is_changed =
          change != steps_.end() && out.sketch().is_finished(target_of(change->action));
      const ClassId target = is_changed && left > 1 ? target_of(change->action) : out.some_class();
      out.write(out.query(target, out.method_for(target)));
    }
  }

private:
  using Position = std::vector<Step>::iterator;

  /// The end, if there is none.
  template <class... Kinds>
  Position some_step() {
    const auto fits = [](const Step& step) { return is<Kinds...>(step.action); };
    const auto start =
        steps_.begin() + static_cast<std::ptrdiff_t>(random_.below(steps_.size() + 1));
    const auto later = std::find_if(start, steps_.end(), fits);
    return later != steps_.end() ? later : std::ranges::find_if(steps_, fits);
  }

  // Before any image that the step is in.
  Position first_to_mention(SelectorId selector) {
    auto first = std::ranges::find_if(
        steps_, [&](const Step& step) { return mentions(step.action, selector); });
    while (first != steps_.begin() && is<LoadClass, LoadCategory, BeginImage>(first[-1].action)) {
      --first;
    }
    return first;
  }

  Position insert(Position where, Action action) {
    return weights_.is_on(kind_of(action)) ? steps_.insert(where, {std::move(action)}) : where;
  }

  Scenario& scenario_;
  std::vector<Step>& steps_;
  Random& random_;
  const StepWeights& weights_;
};

} // namespace

void dress(Scenario& scenario, Random& random, const StepWeights& weights) {
  constexpr std::array ways{&Dresser::give_signature,  &Dresser::give_signature,
                            &Dresser::make_block,      &Dresser::make_lists_small,
                            &Dresser::make_image,      &Dresser::use_object,
                            &Dresser::make_body_throw, &Dresser::report_at_end,
                            &Dresser::report_at_end,   &Dresser::respell_types};
  Dresser dresser(scenario, random, weights);
  (dresser.*random.pick(ways))();
}

} // namespace sendcheck::fuzz
