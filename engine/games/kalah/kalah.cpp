#include "engine/games/kalah/kalah.hpp"

#include "engine/games/list.hpp"
#include "engine/rules_of.hpp"
#include "io/error.hpp"
#include "io/text.hpp"
#include "io/unicode.hpp"

namespace kingmaker::kalah {
namespace {

constexpr std::array<char, 2> kSeatLetters{'S', 'N'};
constexpr std::array<std::string_view, 2> kSeatNames{"South", "North"};

const Row& row_of(const Kalah::Position& position, int seat) {
  return seat == position.mover ? position.own : position.enemy;
}

/// A store is its side's letter.
std::string hole_name(int seat, int hole) {
  return kSeatLetters[seat] + (hole == kStore ? "" : std::to_string(hole + 1));
}

std::string stones_text(int stones) {
  return fmt::format("{} stone{}", stones, stones == 1 ? "" : "s");
}

Row parse_row(std::string_view text) {
  const std::vector<std::string_view> counts = split(text, ',');
  if (counts.size() != kPits + 1) throw Error("a side has six pits and then its store");
  Row row{};
  for (int hole = 0; hole <= kStore; ++hole) {
    row[hole] = static_cast<uint8_t>(integer_between("a count of stones", counts[hole], 0, 72));
  }
  return row;
}

/// What a side could gain at once if it were to move: its best capture, and its extra turns.
int prospects(const Row& own, const Row& enemy, bool empty_capture) {
  int capture = 0;
  int extra_turns = 0;
  for (int pit = 0; pit < kPits; ++pit) {
    const int last = pit + own[pit];
    if (last == kStore) ++extra_turns;
    if (own[pit] == 0 || last >= kPits || own[last] != 0) continue;
    const int opposite = enemy[kPits - 1 - last];
    if (empty_capture || opposite > 0) capture = std::max(capture, 1 + opposite);
  }
  return capture + extra_turns;
}

}  // namespace

GameInfo Kalah::info() const {
  std::vector<std::string> variant;
  if (stones_ != 4) variant.push_back(fmt::format("{}-stones", stones_));
  if (!empty_capture_) variant.emplace_back("standard");
  return {
      .name = "kalah",
      .options = {{"stones", std::to_string(stones_)},
                  {"capture", empty_capture_ ? "empty" : "standard"}},
      .variant = join(variant, "-"),
      .seat_names = {std::string(kSeatNames[0]), std::string(kSeatNames[1])},
      .encoding = {.features = 6 * 64, .policy_outputs = kPits},
      .ladder = {.depths = {1, 2, 4, 7, 10}, .balance_depth = 10, .balance_margin = 50},
      .menu = {.choices = {{"stones", {{"3"}, {"4"}, {"5"}, {"6"}}},
                           {"capture",
                            {{"empty", "Always"}, {"standard", "Only with stones opposite"}}}},
               .aim = "Gather more stones in your store than the other side. A last stone in the "
                      "store earns another move, and one in an empty pit of yours captures."},
      .distinct_outputs = true};
}

Kalah::Position Kalah::start() const {
  Row row{};
  std::fill_n(row.begin(), kPits, stones_);
  return {row, row, 0};
}

/// A stone in the store is worth 25. One in the row is likelier to end in its side's store than
/// in the other, and the mover is likelier to realise a threat than the side that waits.
int Kalah::score(const Position& position, int seat) const {
  const int score = 25 * (position.own[kStore] - position.enemy[kStore]) +
                    6 * (stones_in_pits(position.own) - stones_in_pits(position.enemy)) +
                    18 * prospects(position.own, position.enemy, empty_capture_) -
                    6 * prospects(position.enemy, position.own, empty_capture_);
  return seat == position.mover ? score : -score;
}

std::string Kalah::position_text(const Position& position) {
  std::string text(1, kSeatLetters[position.mover]);
  for (const int seat : {0, 1}) {
    for (int hole = 0; hole <= kStore; ++hole) {
      text += fmt::format("{}{}", hole == 0 ? ':' : ',', row_of(position, seat)[hole]);
    }
  }
  return text;
}

Kalah::Position Kalah::parse_position(std::string_view text) const {
  try {
    const std::string plain = plainly_typed(text);
    const std::vector<std::string_view> fields = split(plain, ':');
    const std::string side = lowercase(fields[0]);
    if (fields.size() != 3 || (side != "s" && side != "n")) {
      throw Error("expected the side to move and two rows, as in {}", position_text(start()));
    }
    Position position{parse_row(fields[1]), parse_row(fields[2]), side == "s" ? 0 : 1};
    if (position.mover == 1) std::swap(position.own, position.enemy);
    const int total = stones_in_pits(position.own) + stones_in_pits(position.enemy) +
                      position.own[kStore] + position.enemy[kStore];
    if (total != 2 * kPits * stones_) {
      throw Error("it has {} stones, and this variant has {}", total, 2 * kPits * stones_);
    }
    bank_if_finished(position);
    return position;
  } catch (const Error& error) {
    throw Error("bad Kalah position '{}': {}", excerpt(text), error.what());
  }
}

std::string Kalah::move_text(const Position& position, Move pit) {
  return hole_name(position.mover, pit);
}

std::vector<std::string> Kalah::route(const Position& position, Move pit) {
  std::vector<std::string> holes;
  for (int step = 0; step <= position.own[pit]; ++step) {
    const int hole = (pit + step) % (2 * kPits + 1);
    holes.push_back(
        hole_name(hole <= kStore ? position.mover : 1 - position.mover, hole % (kStore + 1)));
  }
  return holes;
}

std::vector<int> Kalah::matching(const Position& position, const Moves& moves,
                                 std::string_view text) {
  const std::string typed = lowercase(trim(text));
  for (int index = 0; index < moves.size(); ++index) {
    const std::string full = lowercase(move_text(position, moves[index]));
    if (typed == full || typed == full.substr(1)) return {index};
  }
  return {};
}

std::string Kalah::diagram(const Position& position, int seat) {
  const Row& near = row_of(position, seat);
  const Row& far = row_of(position, 1 - seat);
  std::array<std::string, 4> lines;
  for (int pit = 0; pit < kPits; ++pit) {
    lines[0] += fmt::format(" {}{}  ", kSeatLetters[1 - seat], kPits - pit);
    lines[1] += fmt::format("({:2}) ", far[kPits - 1 - pit]);
    lines[2] += fmt::format("({:2}) ", near[pit]);
    lines[3] += fmt::format(" {}{}  ", kSeatLetters[seat], pit + 1);
  }
  return fmt::format("{0:9}{1}\n  {2}  {3}\n  [{4:3}]{0:33}[{5:3}]\n{0:9}{6} {7}\n{0:9}{8}\n", "",
                     lines[0], kSeatNames[1 - seat], lines[1], far[kStore], near[kStore], lines[2],
                     kSeatNames[seat], lines[3]);
}

Drawing Kalah::draw(const Position& position) {
  Drawing drawing{.style = "pits", .width = 8.5, .height = 3.6, .turns = {0, 180}};
  for (const int seat : {0, 1}) {
    const int way = 1 - 2 * seat;
    for (int hole = 0; hole <= kStore; ++hole) {
      const std::string name = hole_name(seat, hole);
      drawing.cells.push_back(
          hole == kStore
              ? Drawing::Cell{name, way * 3.55, 0, fmt::format("{} store", kSeatNames[seat]), 2.2}
              : Drawing::Cell{name, way * (hole - 2.5), way * 0.6,
                              fmt::format("{} pit {}", kSeatNames[seat], hole + 1)});
      drawing.pieces.push_back({.cell = name, .seat = seat, .count = row_of(position, seat)[hole]});
    }
  }
  return drawing;
}

std::vector<Drawing::Effect> Kalah::effects(Position position, Move pit) const {
  const int seat = position.mover;
  const int hole = sow(position, pit);
  std::vector<Drawing::Effect> effects;
  if (const int taken = capture(position, hole); taken > 0) {
    effects.push_back(
        {fmt::format("The last stone falls in the empty pit {}, so {} captures it{}.",
                     hole_name(seat, hole), kSeatNames[seat],
                     taken > 1 ? fmt::format(" and the {} opposite", stones_text(taken - 1)) : ""),
         {hole_name(seat, hole), hole_name(1 - seat, kPits - 1 - hole)},
         hole_name(seat, kStore)});
  }
  const int keeper = stones_in_pits(row_of(position, 0)) > 0 ? 0 : 1;
  if (stones_in_pits(row_of(position, 1 - keeper)) == 0) {
    const int left = stones_in_pits(row_of(position, keeper));
    const std::string banked =
        fmt::format(", and {} banks the {} left", kSeatNames[keeper], stones_text(left));
    effects.push_back({.text = fmt::format("{}’s pits are empty, so the game ends{}.",
                                           kSeatNames[1 - keeper], left > 0 ? banked : ""),
                       .to = hole_name(keeper, kStore)});
    for (int each = 0; each < kPits; ++each) effects.back().from.push_back(hole_name(keeper, each));
  } else if (hole == kStore) {
    effects.push_back({fmt::format("The last stone falls in the store, so {} has an extra turn.",
                                   kSeatNames[seat])});
  }
  return effects;
}

std::string Kalah::text_with(std::span<const Drawing::Piece> pieces, int seat) {
  Position position{{}, {}, seat};
  for (const Drawing::Piece& piece : pieces) {
    for (int hole = 0; hole <= kStore; ++hole) {
      if (piece.cell == hole_name(piece.seat, hole))
        (piece.seat == seat ? position.own : position.enemy)[hole] = piece.count;
    }
  }
  return position_text(position);
}

SharedRules make_rules(const RuleOptions& options) {
  require_known_keys("kalah", options, {"stones", "capture"});
  RuleOptions chosen = options;
  chosen.insert({{"stones", "4"}, {"capture", "empty"}});
  const std::string& capture = chosen["capture"];
  if (capture != "empty" && capture != "standard") {
    throw UsageError("capture must be empty or standard, not '{}'", excerpt(capture));
  }
  const auto stones = static_cast<int>(integer_between("stones", chosen["stones"], 3, 6));
  return std::make_shared<RulesOf<Kalah>>(Kalah(stones, capture == "empty"));
}

}  // namespace kingmaker::kalah
