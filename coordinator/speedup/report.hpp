// A finished study in each of its forms.
#pragma once

#include "coordinator/speedup/host.hpp"
#include "coordinator/speedup/study.hpp"

namespace ktour {

struct StudyReport {
  Workload workload;
  Host host;
  Study study;

  bool more_workers_than_cores(const StudyRow& row) const { return row.workers > host.cores; }

  std::string title() const;  // "Open knight's tours on 5 rows, 5 columns"

  // Why the figures cannot be trusted, if so.
  std::optional<std::string> warning() const;
};

// "2", "auto (5)" with the depth that auto chose, or "auto" for the sweep.
std::string depth_label(const StudyRow& row);

std::string study_table(const StudyReport& report);
std::string study_json(const StudyReport& report);
std::string study_csv(const StudyReport& report);
std::string speedup_svg(const StudyReport& report);
std::string timeline_svg(const StudyReport& report);

// What --dry-run prints.
std::string study_plan_summary(const Workload& workload, const StudyPlan& plan, double seconds, bool as_json);

// Makes the folder. Throws InputError unless the report can be written there, so that no study is run in
// vain.
void prepare_report_folder(const std::string& folder);
void write_report(const StudyReport& report, const std::string& folder);

}  // namespace ktour
