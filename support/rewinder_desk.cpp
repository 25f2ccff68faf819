#include "support/rewinder_desk.h"

#include "support/snapshot.h"
#include "support/system_calls.h"

#include <algorithm>
#include <cerrno>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>

namespace sendcheck {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t mappable_bytes = std::size_t{4} << 20;

// The parent shares the core, and could not otherwise look in on time. Old kernels ignore it.
void ask_for_short_slices() {
  struct {
    std::uint32_t size = sizeof *this, policy = SCHED_OTHER;
    std::uint64_t flags = 0;
    std::int32_t nice = getpriority(PRIO_PROCESS, 0), priority = 0;
    std::uint64_t slice_nanoseconds = 100'000, deadline = 0, period = 0;
  } attributes;
  syscall(SYS_sched_setattr, 0, &attributes, 0);
}

/// It lies on the main thread's own stack, which the snapshot leaves out.
class Server {
public:
  Server(RewinderDesk& desk, const Rewinder::Duties& duties)
      : desk_(desk), duties_(duties), seats_(desk.seats.data(), 1 + duties.threads) {}

  void serve() {
    current = this;
    desk_.has_snapshot = can_trap_system_calls() && set_up();
    while (desk_.has_snapshot) {
      TEMP_FAILURE_RETRY(sem_wait(&desk_.begun));
      mapped_ = 0;
      seats_[0].perform(work, nullptr);
      desk_.is_to_stop = true;
      for (Seat& seat : seats_.subspan(1)) {
        for (auto wait = 0us; !seat.await_rest(wait); wait = 200us) {
          seat.stop();
        }
      }
      desk_.is_spent = !snapshot_->restore();
      sem_post(&desk_.ended);
    }
  }

private:
  bool set_up() {
    ask_for_short_slices();
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, -1);
    struct sigaction action = {};
    action.sa_sigaction = on_signal;
    action.sa_flags = SA_ONSTACK | SA_NODEFER | SA_SIGINFO | SA_RESTART;
    // Nothing may hold a thread while it is at work on the snapshot, but that may fault in turn.
    sigfillset(&action.sa_mask);
    for (const int signal : {SIGSEGV, SIGBUS, SIGSYS}) {
      sigdelset(&action.sa_mask, signal);
    }
    for (const int signal :
         {SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGFPE, SIGTRAP, SIGSYS, Seat::stop_signal}) {
      sigaction(signal, &action, nullptr);
    }
    duties_.prepare();

    snapshot_ = Snapshot::prepare();
    mappable_ = reserve_guarded(mappable_bytes);
    Seat::spare = seats_.subspan(1);
    if (snapshot_ == nullptr || mappable_ == nullptr || !seats_[0].take() ||
        !std::ranges::all_of(Seat::spare, &Seat::take_with_new_thread) ||
        !std::ranges::all_of(
            seats_, [&](const Seat& seat) { return snapshot_->add_blank(seat.depths()); })) {
      return false;
    }
    std::array<pthread_t, 1 + Rewinder::most_threads> threads{};
    std::ranges::transform(seats_, threads.begin(), &Seat::thread);
    return snapshot_->take(std::span(threads).first(seats_.size())) && trap_lasting_system_calls();
  }

  static void* work(void* /*nothing*/) {
    if (!current->desk_.is_to_stop) {
      current->desk_.exit_code = current->duties_.work();
    }
    return nullptr;
  }

  // Plain memory can be had from the snapshot.
  bool map_memory(const TrappedCall& call) {
    const auto page_size = static_cast<std::size_t>(getpagesize());
    const auto& [address, size, protection, flags] = call.arguments;
    if (call.number != SYS_mmap || address != 0 || protection != (PROT_READ | PROT_WRITE) ||
        flags != (MAP_PRIVATE | MAP_ANONYMOUS) || size == 0 || size > mappable_bytes) {
      return false;
    }
    const std::size_t start = mapped_.fetch_add((size + page_size - 1) / page_size * page_size);
    *call.result = reinterpret_cast<std::uintptr_t>(mappable_) + start;
    return start + size <= mappable_bytes;
  }

  static void on_signal(int signal, siginfo_t* info, void* context) {
    Server& server = *current;
    RewinderDesk& desk = server.desk_;
    if (signal == SIGSEGV && info->si_code == SEGV_ACCERR && !is_fetch(*info, context) &&
        server.snapshot_->absorb(info->si_addr)) {
      return server.duties_.tick();
    }
    if (signal == SIGSYS && server.map_memory({*info, context})) {
      return;
    }
    if (signal == Seat::stop_signal) {
      // One that is late is for earlier work.
      return desk.is_to_stop ? Seat::own->leave() : void();
    }
    // Walking a damaged stack can fault in turn, and so can another thread. The first one counts.
    if (int none = 0; desk.signal.compare_exchange_strong(none, signal)) {
      desk.has_declined = signal == SIGSYS;
      if (server.duties_.stack != nullptr && signal != SIGSYS) {
        server.duties_.stack->note_crash(signal, *info, context);
      }
    }
    desk.is_to_stop = true;
    server.seats_[0].stop();
    Seat::own->leave();
    own_system_call(SYS_exit_group, 1);
  }

  // A jump into data is refused just as a first write is.
  static bool is_fetch(const siginfo_t& info, const void* context) {
    const mcontext_t& machine = static_cast<const ucontext_t*>(context)->uc_mcontext;
#if defined(__x86_64__)
    const auto counter = static_cast<std::uintptr_t>(machine.gregs[REG_RIP]);
#else
    const std::uintptr_t counter = machine.pc;
#endif
    constexpr std::uintptr_t longest_instruction = 16;
    return reinterpret_cast<std::uintptr_t>(info.si_addr) - counter < longest_instruction;
  }

  static inline Server* current = nullptr;

  RewinderDesk& desk_;
  const Rewinder::Duties& duties_;
  std::span<Seat> seats_;
  Snapshot* snapshot_ = nullptr;
  std::byte* mappable_ = nullptr;
  std::atomic<std::size_t> mapped_ = 0;
};

} // namespace

void serve(RewinderDesk& desk, const Rewinder::Duties& duties) {
  Server(desk, duties).serve();
}

} // namespace sendcheck
