// A file of games or problems, held for browsing.
#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "records/pdn/pdn_file.hpp"

namespace kingmaker {

/// Entries are numbered from 1.
class Collection {
 public:
  static constexpr size_t kMaxEntries = 100'000;

  struct Entry {
    std::string players;
    std::string event;
    std::string date;
    std::string result;
    std::string fault{};  ///< Why it cannot be read. Empty for a legal one.
    std::vector<std::string> warnings{};
    std::string game{};  ///< The label of its rules.
    Outcome outcome{};
    TextSpan span{};
  };

  /// How the games went in which a move was played.
  struct Tally {
    int move = 0;
    int games = 0;
    std::array<int, kMaxSeats> wins{};
    int draws = 0;
  };

  struct Sighting {
    uint32_t number;
    uint32_t turns;  ///< Before the position first arises.
  };

  struct Survey {
    std::vector<Tally> moves;  ///< The most played first.
    std::vector<Sighting> entries;
  };

  struct Change {
    GameRecord record;
    std::string encoding{};  ///< That which it was read in, if not the collection's.
  };
  using Changes = std::map<int64_t, Change>;

  /// Reads and replays every entry, on the threads of the current TBB arena. Those that name no
  /// game are of `untagged`. Throws if there are none, or too many.
  Collection(std::string_view bytes, const std::string& encoding, SharedRules untagged);

  /// Empty for plain ASCII.
  const std::string& encoding() const { return decoder_.encoding(); }
  const std::vector<Entry>& entries() const { return entries_; }
  const Entry& entry(int64_t number) const;
  size_t bytes() const { return bytes_.size(); }

  /// One with an illegal move goes up to that, with the rest as a comment. Throws for any other
  /// fault, and for bytes that make no sense in the encoding.
  ReplayedGame game(int64_t number) const;
  /// Where the position arises on the main lines, by any order of moves. A game counts once for
  /// each move that it makes from there.
  Survey survey(const Board& board) const;
  /// The whole text in UTF-8, with other records in the place of some entries.
  std::string text_with(const Changes& changed) const;
  /// The same as the file was: every other byte is its own. Throws if its encoding lacks a
  /// character.
  std::string bytes_with(const Changes& changed) const;

 private:
  struct Visit {
    static constexpr uint32_t kNoMove = 1023;

    uint64_t key;
    uint32_t number;
    uint32_t turns : 22;
    uint32_t move : 10;
  };
  struct Batch;

  void index(Batch& batch) const;
  std::string pdn_of(GameRecord record) const;

  std::string bytes_;
  Decoder decoder_;
  std::string text_;
  SharedRules untagged_;
  std::vector<Entry> entries_;
  std::vector<Visit> visits_;  // by key, entry and turn
};

/// "Tinsley – Chinook", in the order of the seats.
std::string players_text(const GameRecord& record, const std::vector<std::string>& seats);

}  // namespace kingmaker
