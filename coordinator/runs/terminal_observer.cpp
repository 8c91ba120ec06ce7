#include "coordinator/runs/terminal_observer.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "common/system/log.hpp"
#include "common/system/output_file.hpp"
#include "common/system/text.hpp"

namespace ktour {
namespace {

constexpr double kSecondsBetweenLogs = 5;

}  // namespace

TerminalObserver::TerminalObserver(const std::optional<std::string>& output)
    : shown_(!output || !OutputFile::is_standard_output(*output) || ::isatty(STDOUT_FILENO) == 0) {}

void TerminalObserver::stop_with_advice(const std::string& checkpoint_folder) {
  saves_ = !checkpoint_folder.empty();
  set_stop_message(saves_
                       ? "ktour: stopped; run the same command to carry on from the checkpoint " +
                             in_quotes(checkpoint_folder)
                       : "ktour: stopped with no result; with --checkpoint DIR a stopped run can carry on");
}

void TerminalObserver::work_began() {
  running_.restart();
  since_logged_.restart();
  first_fraction_ = 0;
  if (saves_) work_has_files();
}

void TerminalObserver::work_ended() noexcept {
  if (shown_) show_status_line("");
  delay_.reset();  // ends the program if a stop is waiting
}

bool TerminalObserver::wants_progress() {
  if (!shown_) return false;
  return status_line_wanted() ? running_.seconds() >= 1 : since_logged_.seconds() >= kSecondsBetweenLogs;
}

void TerminalObserver::progress(const Progress& now) {
  const double fraction = std::clamp(now.fraction, 0.0, 0.999);
  const double elapsed = running_.seconds();
  const double gained = fraction - first_fraction_;
  // The first steps of a count are mostly overhead, and would promise years.
  constexpr double kFirstSeconds = 60;
  constexpr double kFirstSteps = 1e-4;  // of the work
  const bool is_telling = gained > (elapsed < kFirstSeconds ? kFirstSteps : 0);
  const std::string left =
      is_telling ? "about " + rough_duration(std::ceil(elapsed * (1 - fraction) / gained)) : "unknown time";
  const std::string line = fmt::format("{:.1f}%, {} {}/s, {} left", 100 * fraction,
                                       rough_number(now.units_done / elapsed), now.unit, left);
  if (since_logged_.seconds() >= kSecondsBetweenLogs) {
    log_debug("after {:.0f} s: {}", elapsed, line);
    since_logged_.restart();
  }
  show_status_line(line);
}

}  // namespace ktour
