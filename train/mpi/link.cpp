#include <mpi.h>
#include <sched.h>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <list>
#include <mutex>
#include <set>
#include <thread>
#include <utility>

#include "io/error.hpp"
#include "io/host.hpp"
#include "train/cluster/link.hpp"

namespace kingmaker {
namespace {

/// MPI moves a message only while it is being called, and spins while it waits. So one thread looks
/// in every millisecond, and neither a busy rank nor an idle one holds up the rest.
class MpiLink final : public Link {
 public:
  explicit MpiLink(int threads) {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
    if (provided < MPI_THREAD_SERIALIZED) throw Error("this MPI cannot be called from a thread");
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks_);
    const int share = share_of_machine();
    threads_ = threads > 0 ? threads : share;
    const int own_cores = std::min(threads_, share);
    MPI_Allreduce(&own_cores, &cores_, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    courier_ = std::jthread([this](const std::stop_token& stop) { carry(stop); });
  }

  int rank() const override { return rank_; }
  int local_rank() const override { return local_rank_; }
  int ranks() const override { return ranks_; }
  int threads() const override { return threads_; }
  int cores() const override { return cores_; }
  const std::atomic<bool>& closed() const override { return closed_; }

  void send(Message message) override {
    if (message.bytes.size() > INT32_MAX) throw Error("a message between ranks may have 2 GB");
    const std::scoped_lock lock(mutex_);
    outbox_.push_back(std::move(message));
  }

  std::optional<Message> receive(double seconds) override {
    std::unique_lock lock(mutex_);
    if (!arrived_.wait_for(lock, std::chrono::duration<double>(seconds),
                           [&] { return !inbox_.empty(); }))
      return std::nullopt;
    Message message = std::move(inbox_.front());
    inbox_.pop_front();
    return message;
  }

  /// An empty message is a rank's last.
  void close() override {
    for (int peer = 0; peer < ranks_; ++peer) {
      if ((peer == 0) != (rank_ == 0)) send({peer, ""});
    }
    courier_.join();
    MPI_Finalize();
  }

 private:
  struct Transfer {
    Message message;
    MPI_Request request = MPI_REQUEST_NULL;

    bool done() {
      int finished = 0;
      MPI_Test(&request, &finished, MPI_STATUS_IGNORE);
      return finished != 0;
    }
  };

  /// Also learns this rank's place on its machine.
  int share_of_machine() {
    MPI_Comm machine = MPI_COMM_NULL;
    int neighbours = 1;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &neighbours);
    MPI_Comm_rank(machine, &local_rank_);
    cpu_set_t own{};
    ::sched_getaffinity(0, sizeof own, &own);
    std::vector<cpu_set_t> sets(neighbours);
    MPI_Allgather(&own, sizeof own, MPI_BYTE, sets.data(), sizeof own, MPI_BYTE, machine);
    MPI_Comm_free(&machine);
    std::vector<std::vector<int>> cpus(neighbours);
    for (int rank = 0; rank < neighbours; ++rank) {
      for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
        if (CPU_ISSET(cpu, &sets[rank])) cpus[rank].push_back(cpu);
      }
    }
    return share_of_cores(cpus, local_rank_, cgroup_quota().cores);
  }

  void carry(const std::stop_token& stop) {
    const int peers = rank_ == 0 ? ranks_ - 1 : 1;
    while (!stop.stop_requested()) {
      start_sending();
      start_receiving();
      sending_.remove_if([](Transfer& transfer) { return transfer.done(); });
      deliver();
      if (farewells_ == 2 * peers && sending_.empty()) return;
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }

  void start_sending() {
    std::deque<Message> messages;
    {
      const std::scoped_lock lock(mutex_);
      messages.swap(outbox_);
    }
    for (Message& message : messages) {
      farewells_ += message.bytes.empty() ? 1 : 0;
      auto& [sent, request] = sending_.emplace_back(Transfer{std::move(message)});
      MPI_Isend(sent.bytes.data(), static_cast<int>(sent.bytes.size()), MPI_BYTE, sent.rank, 0,
                MPI_COMM_WORLD, &request);
    }
  }

  void start_receiving() {
    while (true) {
      int found = 0;
      int size = 0;
      MPI_Message match = MPI_MESSAGE_NULL;
      MPI_Status status;
      MPI_Improbe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &found, &match, &status);
      if (found == 0) return;
      MPI_Get_count(&status, MPI_BYTE, &size);
      auto& [message, request] =
          receiving_.emplace_back(Transfer{{status.MPI_SOURCE, std::string(size, '\0')}});
      MPI_Imrecv(message.bytes.data(), size, MPI_BYTE, &match, &request);
    }
  }

  void deliver() {
    std::set<int> behind;  // the ranks with an earlier message still on its way
    for (auto transfer = receiving_.begin(); transfer != receiving_.end();) {
      if (!transfer->done() || behind.contains(transfer->message.rank)) {
        behind.insert((transfer++)->message.rank);
        continue;
      }
      if (transfer->message.bytes.empty()) {
        ++farewells_;
        closed_ = true;
      } else {
        const std::scoped_lock lock(mutex_);
        inbox_.push_back(std::move(transfer->message));
        arrived_.notify_one();
      }
      transfer = receiving_.erase(transfer);
    }
  }

  int rank_ = 0;
  int local_rank_ = 0;
  int ranks_ = 1;
  int threads_ = 1;
  int cores_ = 1;
  std::atomic<bool> closed_ = false;

  std::mutex mutex_;
  std::condition_variable arrived_;
  std::deque<Message> outbox_;
  std::deque<Message> inbox_;

  // The courier's own.
  std::list<Transfer> sending_;
  std::list<Transfer> receiving_;
  int farewells_ = 0;  // sent and received
  std::jthread courier_;
};

}  // namespace

extern "C" Link* kingmaker_new_mpi_link(int threads) { return new MpiLink(threads); }

}  // namespace kingmaker
