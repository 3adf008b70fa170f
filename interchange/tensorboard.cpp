// TensorBoard has no package for C++, so its messages are built by their field numbers, which are
// those of TensorFlow's event.proto and summary.proto.
#include "interchange/tensorboard.hpp"

#include <fmt/format.h>
#include <google/protobuf/unknown_field_set.h>

#include <chrono>

#include <boost/crc.hpp>

#include "interchange/little_endian.hpp"
#include "io/compression.hpp"
#include "io/error.hpp"

namespace kingmaker {
namespace {

using Fields = google::protobuf::UnknownFieldSet;

enum EventField : uint8_t { kWallTime = 1, kStep, kFileVersion, kSummary = 5, kSessionLog = 7 };

double now() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

std::string with_checksum(const std::string& bytes) {
  const uint32_t crc32c =
      boost::crc<32, 0x1edc6f41, UINT32_MAX, UINT32_MAX, true, true>(bytes.data(), bytes.size());
  return bytes + little_endian<uint32_t>(std::rotr(crc32c, 15) + 0xa282ead8);
}

std::string encoded(const Fields& fields) {
  std::string bytes;
  if (!fields.SerializeToString(&bytes)) throw Error("cannot encode an event for TensorBoard");
  return bytes;
}

std::string record(int64_t step, EventField field, const std::string& contents) {
  Fields event;
  event.AddFixed64(kWallTime, std::bit_cast<uint64_t>(now()));
  event.AddVarint(kStep, step);
  event.AddLengthDelimited(field, contents);
  const std::string bytes = encoded(event);
  return with_checksum(little_endian<uint64_t>(bytes.size())) + with_checksum(bytes);
}

}  // namespace

// TensorBoard reads a folder's files in the order of their names.
EventFile::EventFile(const Path& folder, int64_t step)
    : path_(folder / fmt::format("events.out.tfevents.{:.6f}.kingmaker", now())) {
  constexpr int kStatus = 1;
  constexpr int kStart = 1;
  make_folder(folder);
  Fields session;
  session.AddVarint(kStatus, kStart);
  append_to_file(path_, record(0, kFileVersion, "brain.Event:2") +
                            record(step + 1, kSessionLog, encoded(session)));
}

void EventFile::add(int64_t step,
                    const std::vector<std::pair<std::string, double>>& scalars) const {
  constexpr int kValue = 1;
  constexpr int kTag = 1;
  constexpr int kSimpleValue = 2;
  Fields summary;
  for (const auto& [tag, number] : scalars) {
    Fields value;
    value.AddLengthDelimited(kTag, tag);
    value.AddFixed32(kSimpleValue, std::bit_cast<uint32_t>(static_cast<float>(number)));
    summary.AddLengthDelimited(kValue, encoded(value));
  }
  append_to_file(path_, record(step, kSummary, encoded(summary)));
}

}  // namespace kingmaker
