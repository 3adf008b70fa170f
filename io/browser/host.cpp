// Takes the place of io/host.cpp and io/process.cpp in a browser. Parallel work is done in turn.
#include "io/host.hpp"

#include "io/process.hpp"

namespace kingmaker {

int available_threads() { return 1; }

void parallel_for(size_t count, const std::function<void(size_t)>& work) {
  for (size_t index = 0; index < count; ++index) work(index);
}

void on_this_thread_only(const std::function<void()>& work) { work(); }

/// What a 32-bit program can count on.
double usable_bytes() { return 0x1p31; }

void* load_symbol(const Path& path, const char* /*symbol*/, bool /*global*/) {
  throw Error("this build cannot load {}", path.string());
}

void* Module::load() const { throw Error("this build has no part for {}", name); }

Process::Process(const std::vector<std::string>& arguments, const Descriptor& /*log*/,
                 std::span<const std::string_view> /*unset*/, const Path& /*folder*/) {
  throw Error("this build cannot start {}", arguments[0]);
}

Process::~Process() = default;
bool Process::send_line(std::string_view /*line*/) const { return socket_.is_open(); }
void Process::await_exit(double /*seconds*/) const {}

}  // namespace kingmaker
