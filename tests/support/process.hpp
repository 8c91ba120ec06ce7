// Runs the real program, or any shell command, in a scratch folder.
#pragma once

#include <gmock/gmock.h>
#include <sys/types.h>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace ktour::test {

struct Outcome {
  int status = 0;  // 128+N after signal N
  std::string out;
  std::string err;
  nlohmann::json json() const { return nlohmann::json::parse(out); }
};

// A bash command line in the background, with pipefail set and the built `ktour` first on its PATH.
class Process {
 public:
  Process(const std::string& command_line, const std::filesystem::path& folder);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();  // kills what is left

  // Of the shell; begin the command line with "exec" to make it the program's.
  pid_t pid() const { return pid_; }
  std::vector<pid_t> children() const;
  bool running() const;
  Outcome wait();

 private:
  pid_t pid_;
  bool waited_ = false;
  std::filesystem::path out_path_;
  std::filesystem::path err_path_;
};

// A test with its own empty folder, in which commands run and files are named.
class ProgramTest : public ::testing::Test {
 protected:
  ProgramTest();
  ~ProgramTest() override;

  Outcome run(const std::string& command_line) const { return Process(command_line, folder_).wait(); }

  // Standard output; the test fails unless the status is 0.
  std::string output_of(const std::string& command_line) const;
  nlohmann::json json_of(const std::string& command_line) const;

  // The test fails unless the command exits with 2, prints nothing, and gives one line that holds `cause`.
  void expect_refusal(const std::string& command_line, const std::string& cause) const;

  std::string read(const std::string& name) const;
  void write(const std::string& name, const std::string& bytes) const;
  bool exists(const std::string& name) const { return std::filesystem::exists(folder_ / name); }
  const std::filesystem::path& folder() const { return folder_; }

 private:
  std::filesystem::path folder_;
};

// A file under tests/data.
std::string data_path(const std::string& name);
std::string file_contents(const std::filesystem::path& path);

// Whether KTOUR_THOROUGH is set, which asks for the long versions of the tests.
inline bool thorough() { return std::getenv("KTOUR_THOROUGH") != nullptr; }

// Polls; false if the condition has not come true within a minute.
bool eventually(const std::function<bool()>& condition);

}  // namespace ktour::test
