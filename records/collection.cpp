#include "records/collection.hpp"

#include <algorithm>
#include <deque>
#include <mutex>
#include <sstream>

#include "io/host.hpp"
#include "io/text.hpp"
#include "records/pdn/record.hpp"
#include "records/pdn/writer.hpp"

namespace kingmaker {
namespace {

static_assert(kMaxMoves < 1023, "a Visit has ten bits for its move");

}  // namespace

std::string players_text(const GameRecord& record, const std::vector<std::string>& seats) {
  std::vector<std::string> names;
  for (const std::string& seat : seats) {
    if (!record.tag(seat).empty()) names.push_back(excerpt(record.tag(seat)));
  }
  return join(names, " – ");
}

struct Collection::Batch {
  std::vector<GameRecord> records;
  std::vector<Entry> entries;
  std::vector<Visit> visits;
};

Collection::Collection(std::string_view bytes, const std::string& encoding, SharedRules untagged)
    : bytes_(bytes), decoder_(encoding), untagged_(std::move(untagged)) {
  constexpr size_t kBatchRecords = 64;
  decoder_.decode(bytes, true, text_);
  std::istringstream stream(text_);
  PdnReader reader(stream, "UTF-8");
  std::optional<GameRecord> next = reader.next();
  // The threads take turns at reading, and each replays what it has read.
  std::mutex mutex;
  std::deque<Batch> batches;
  const auto read = [&]() -> Batch* {
    const std::scoped_lock lock(mutex);
    if (!next) return nullptr;
    Batch& batch = batches.emplace_back();
    for (; next && batch.records.size() < kBatchRecords; next = reader.next()) {
      batch.records.push_back(*std::exchange(next, std::nullopt));
      if (batch.records.back().number > int64_t{kMaxEntries})
        throw TooLarge("a file may have {} games", kMaxEntries);
    }
    return &batch;
  };
  parallel_for(available_threads(), [&](size_t) {
    while (Batch* batch = read()) index(*batch);
  });
  for (; !batches.empty(); batches.pop_front()) {
    std::ranges::move(batches.front().entries, std::back_inserter(entries_));
    std::ranges::copy(batches.front().visits, std::back_inserter(visits_));
  }
  for (const Fault& warning : reader.closing_warnings()) {
    const std::string text = fmt::format("line {}: {}", warning.line, warning.cause);
    if (entries_.empty()) throw Error("{}", text);
    entries_.back().warnings.push_back(text);
  }
  if (entries_.empty()) throw Error("the text holds no games");
  std::ranges::stable_sort(visits_, {}, &Visit::key);
}

void Collection::index(Batch& batch) const {
  Replayer replayer(untagged_, Replayer::kAnyGame);
  for (GameRecord& record : std::exchange(batch.records, {})) {
    const Replay replay = replayer.replay(record);
    const GameInfo& game = (replay.rules ? replay.rules : untagged_)->info();
    Entry& entry = batch.entries.emplace_back(Entry{players_text(record, game.seat_names),
                                                    excerpt(record.tag("Event")),
                                                    excerpt(record.tag("Date")),
                                                    in_own_tokens(record.result(), record),
                                                    describe_fault(record),
                                                    {},
                                                    game.label(),
                                                    recorded_outcome(record, game.seats()),
                                                    record.source.whole});
    for (const Fault& warning : replay.warnings)
      entry.warnings.push_back(describe_fault(record, warning));
    if (record.fault) continue;
    auto board = replay.rules->board(record.tag("FEN"));
    uint32_t turns = 0;
    const auto visit = [&](uint32_t move) {
      batch.visits.push_back({board->key(), static_cast<uint32_t>(record.number), turns++, move});
    };
    // The replay's board has the moves since the last set-up position, which saves reading them
    // again.
    const std::vector<int>& known = replay.board->history();
    const auto unknown =
        static_cast<size_t>(std::ranges::count_if(record.items, &RecordItem::is_turn)) -
        known.size();
    for (const RecordItem& item : record.items) {
      if (!item.is_turn()) continue;
      if (item.kind == RecordItem::Kind::kSetUp) {
        visit(Visit::kNoMove);
        board = replay.rules->board(item.text);
      } else {
        const int move = turns < unknown ? board->parse_move(item.text) : known[turns - unknown];
        visit(move);
        board->play(move);
      }
    }
    visit(Visit::kNoMove);
  }
}

const Collection::Entry& Collection::entry(int64_t number) const {
  if (number < 1 || number > std::ssize(entries_)) throw Error("the text has no game {}", number);
  return entries_[number - 1];
}

ReplayedGame Collection::game(int64_t number) const {
  const Entry& wanted = entry(number);
  // The prose before it goes with it.
  const size_t begin = number > 1 ? entry(number - 1).span.end : 0;
  const std::string text = text_.substr(begin, wanted.span.end - begin);
  decoder_.require_whole(text);
  std::istringstream stream(text);
  std::optional<GameRecord> record = PdnReader(stream, "UTF-8").next();
  Replay replay =
      record ? Replayer(untagged_, Replayer::kAnyGame).replay(*record, /*up_to_fault=*/true)
             : Replay();
  if (record && !record->fault) return {std::move(*record), std::move(replay)};
  if (!wanted.fault.empty()) throw Error("{}", wanted.fault);
  throw Error("game {} cannot be read by itself", number);
}

Collection::Survey Collection::survey(const Board& board) const {
  const std::string game = board.info().label();
  const uint64_t key = board.key();
  Survey found;
  found.moves.resize(board.move_count());
  std::vector<uint32_t> last_counted(board.move_count());
  for (auto visit = std::ranges::lower_bound(visits_, key, {}, &Visit::key);
       visit != visits_.end() && visit->key == key; ++visit) {
    const Entry& entry = entries_[visit->number - 1];
    if (entry.game != game) continue;
    if (found.entries.empty() || found.entries.back().number != visit->number)
      found.entries.push_back({visit->number, visit->turns});
    if (visit->move >= found.moves.size() ||
        std::exchange(last_counted[visit->move], visit->number) == visit->number)
      continue;
    Tally& tally = found.moves[visit->move];
    tally.move = visit->move;
    ++tally.games;
    if (entry.outcome.decisive()) ++tally.wins[entry.outcome.winner()];
    if (entry.outcome.drawn()) ++tally.draws;
  }
  std::erase_if(found.moves, [](const Tally& tally) { return tally.games == 0; });
  std::ranges::stable_sort(found.moves, std::greater(), &Tally::games);
  return found;
}

std::string Collection::pdn_of(GameRecord record) const {
  record.prose.clear();  // it stands before the span
  return with_line_ends(trim(to_pdn(record)),
                        text_.find("\r\n") == std::string::npos ? "\n" : "\r\n");
}

std::string Collection::text_with(const Changes& changed) const {
  decoder_.require_whole(text_);
  std::string text;
  size_t copied = 0;
  for (const auto& [number, change] : changed) {
    const TextSpan span = entry(number).span;
    text += text_.substr(copied, span.begin - copied) + pdn_of(change.record);
    copied = span.end;
  }
  return text + text_.substr(copied);
}

std::string Collection::bytes_with(const Changes& changed) const {
  std::vector<size_t> places;
  for (const auto& [number, change] : changed)
    places.insert(places.end(), {entry(number).span.begin, entry(number).span.end});
  places = byte_offsets(bytes_, encoding(), std::move(places));
  std::string bytes;
  size_t copied = 0;
  for (size_t at = 0; const auto& [number, change] : changed) {
    bytes.append(bytes_, copied, places[at++] - copied);
    try {
      bytes +=
          encoded(pdn_of(change.record), change.encoding.empty() ? encoding() : change.encoding);
    } catch (const Error& error) {
      throw Error("game {}: {}", number, error.what());
    }
    copied = places[at++];
  }
  return bytes.append(bytes_, copied);
}

}  // namespace kingmaker
