#pragma once

#include <sys/wait.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "tests/support/fixtures.hpp"

namespace kingmaker {

using nlohmann::json;

class CommandLine : public testing::Test {
 protected:
  struct Run {
    int status;
    std::string out;
    std::string err;
  };

  /// Runs a shell script in the scratch folder, with kingmaker on its PATH.
  Run shell(const std::string& script, const std::string& input = "") const {
    folder.write("input", input);
    folder.write("script",
                 fmt::format("export PATH='{0}':$PATH KINGMAKER_CACHE='{0}/test-cache'\n{1}\n",
                             BUILD_DIR, script));
    const int status = std::system(
        fmt::format("cd '{}' && bash script <input >out 2>err", folder.path().string()).c_str());
    return {WEXITSTATUS(status), contents(folder / "out"), contents(folder / "err")};
  }

  Run run(const std::string& arguments, const std::string& input = "") const {
    return shell("kingmaker " + arguments, input);
  }

  json json_of(const std::string& arguments, const std::vector<std::string>& keys = {}) const {
    const Run result = run(arguments + " --json");
    EXPECT_EQ(result.status, 0) << result.err;
    json object = json::parse(result.out);
    for (const std::string& key : keys)
      EXPECT_TRUE(object.contains(key)) << key << " in " << result.out;
    return object;
  }

  /// Starts a command, sends it Ctrl-C once `file` has something in it, and waits for it.
  Run interrupt(const std::string& arguments, const std::string& file) const {
    return shell(
        fmt::format("kingmaker {} &\nwhile [ ! -s {} ] && kill -0 $!; do sleep 0.05; done\nkill "
                    "-INT $!\nwait $!",
                    arguments, file));
  }

  Scratch folder;
};

}  // namespace kingmaker
