#include "app/cli/interruption.h"

#include <chrono>
#include <csignal>
#include <string_view>

#include <unistd.h>

#include "app/base/temporary_file.h"

namespace lucida::cli {
namespace {

using Clock = std::chrono::steady_clock;

/// `timeout` and job schedulers send one signal to the process and again to its group.
constexpr auto kEcho = std::chrono::milliseconds(50);

std::atomic<Response> interrupt_response;
std::atomic<Response> term_response;
std::atomic<int> deferred_signal = SIGTERM;
std::atomic<bool> finish;
/// Since the clock's epoch; 0 until there is one.
std::atomic<Clock::rep> first_signal;
Progress progress;

void say(std::string_view text) {
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, text.data(), text.size());
}

void on_signal(int number) {
  if (const Response response = number == SIGINT ? interrupt_response : term_response;
      response != Response::kQuit) {
    const Clock::rep now = Clock::now().time_since_epoch().count();
    Clock::rep first = 0;
    if (!first_signal.compare_exchange_strong(first, now)) {
      // When a connection drops, both the shell and the system may say so, at any interval.
      if (number == SIGHUP || Clock::duration(now - first) < kEcho) return;
    } else {
      deferred_signal = number;
      if (response == Response::kCancel) return progress.cancel();
      finish = true;
      return say("\nlucida: writing the picture so far; press Ctrl-C again to quit at once\n");
    }
  }
  remove_temporaries();
  std::signal(number, SIG_DFL);
  std::raise(number);
}

}  // namespace

void quit_cleanly_on_signals() {
  struct sigaction action{};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART;
  for (const int number : {SIGINT, SIGTERM}) sigaction(number, &action, nullptr);
  // nohup works by passing on "ignore".
  struct sigaction inherited{};
  sigaction(SIGHUP, nullptr, &inherited);
  if (inherited.sa_handler != SIG_IGN) sigaction(SIGHUP, &action, nullptr);
}

void defer_first_signal(Response to_interrupt, Response to_term) {
  interrupt_response = to_interrupt;
  term_response = to_term;
}

const std::atomic<bool>& finish_flag() { return finish; }

Progress& signal_progress() { return progress; }

int interrupted_status() { return 128 + deferred_signal; }

}  // namespace lucida::cli
