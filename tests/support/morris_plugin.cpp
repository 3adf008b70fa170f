// Nine Men's Morris without flying, as a game that has lines, pieces in hand and a move that
// removes a piece.
#include "engine/bits.hpp"
#include "engine/plugin.hpp"

namespace {

using namespace kingmaker;

/// Point 8 x ring + place, counted from the outside and clockwise from the top left corner.
struct Morris {
  static constexpr int kPoints = 24;
  static constexpr int kNone = kPoints;
  static constexpr int kMoveCapacity = 256;

  struct Position {
    std::array<uint64_t, 2> men{};
    std::array<int, 2> hands{9, 9};
    int mover = 0;
  };
  struct Move {
    int from;
    int to;
    int taken;
  };

  static GameInfo info() {
    return {.name = "morris",
            .seat_names = {"White", "Black"},
            .encoding = {.features = 2 * (kPoints + 8), .policy_outputs = kPoints}};
  }
  static Position start() { return {}; }
  static int mover(const Position& p) { return p.mover; }

  static int along(int point, int steps) { return point / 8 * 8 + (point + 8 + steps) % 8; }
  static bool joined(int a, int b) {
    return b == along(a, 1) || b == along(a, -1) || (a % 2 == 1 && std::abs(a - b) == 8);
  }
  static bool in_mill(uint64_t men, int at) {
    const auto full = [&](int a, int b, int c) {
      return (men >> a & men >> b & men >> c & 1) != 0;
    };
    if (at % 2 == 1)
      return full(along(at, -1), at, along(at, 1)) || full(at % 8, at % 8 + 8, at % 8 + 16);
    return full(at, along(at, 1), along(at, 2)) || full(at, along(at, -1), along(at, -2));
  }

  static void generate(const Position& p, FixedList<Move, kMoveCapacity>& moves) {
    const uint64_t own = p.men[p.mover];
    if (std::popcount(own) + p.hands[p.mover] < 3) return;
    for (const int from : SetBits(p.hands[p.mover] > 0 ? bit(kNone) : own)) {
      for (const int to : SetBits((bit(kPoints) - 1) & ~(p.men[0] | p.men[1]))) {
        if (from != kNone && !joined(from, to)) continue;
        const bool mill = in_mill((own & ~bit(from)) | bit(to), to) && p.men[1 - p.mover] != 0;
        for (const int taken : SetBits(mill ? p.men[1 - p.mover] : bit(kNone)))
          moves.push_back({from, to, taken});
      }
    }
  }

  static Position after(Position p, Move move) {
    p.hands[p.mover] -= move.from == kNone ? 1 : 0;
    p.men[p.mover] = (p.men[p.mover] & ~bit(move.from)) | bit(move.to);
    p.mover = 1 - p.mover;
    p.men[p.mover] &= ~bit(move.taken);
    return p;
  }

  static Outcome outcome(const Position& p, bool has_move) {
    return has_move ? Outcome() : Outcome::win_for(1 - p.mover);
  }
  static uint64_t side(const Position& p, int seat) {
    return p.men[seat] | uint64_t(p.hands[seat]) << kPoints;
  }
  static uint64_t key(const Position& p) {
    return scramble(scramble(side(p, 0) << 32 | side(p, 1)) + p.mover);
  }
  static int score(const Position& p, int seat) {
    return 100 * (std::popcount(p.men[seat]) + p.hands[seat] - std::popcount(p.men[1 - seat]) -
                  p.hands[1 - seat]);
  }
  static void describe(const Position& p, FeatureSet& features) {
    features.words[0] = side(p, p.mover) | side(p, 1 - p.mover) << 32;
  }
  static PolicyIndex policy_index(const Position& /*p*/, Move move) {
    return {static_cast<uint16_t>(move.to), 0};
  }

  static std::string position_text(const Position& p) {
    return fmt::format("{}:{}:{}", p.mover, side(p, 0), side(p, 1));
  }
  static Position parse_position(std::string_view text) {
    const std::vector<std::string_view> fields = split(text, ':');
    if (fields.size() != 3) throw Error("a position has three fields");
    Position p{.mover = static_cast<int>(integer_between("the mover", fields[0], 0, 1))};
    for (const int seat : {0, 1}) {
      const int64_t number = integer_between("a side", fields[1 + seat], 0, (10 << kPoints) - 1);
      p.men[seat] = number & (bit(kPoints) - 1);
      p.hands[seat] = static_cast<int>(number >> kPoints);
    }
    return p;
  }
  static std::string diagram(const Position& p, int /*seat*/) { return position_text(p); }
  static std::string move_text(const Position& p, Move move) { return join(picks(p, move), "-"); }

  static Drawing::Cell point(int at) {
    constexpr std::array kAcross{-1, 0, 1, 1, 1, 0, -1, -1};
    const int x = kAcross[at % 8] * (3 - at / 8);
    const int y = kAcross[(at + 6) % 8] * (3 - at / 8);
    return {fmt::format("{}{}", static_cast<char>('d' + x), 4 - y), 1.0 * x, 1.0 * y};
  }

  static Drawing draw(const Position& p) {
    Drawing drawing{.width = 10, .height = 7.5, .kinds = {"man"}};
    for (int at = 0; at < kPoints; ++at) {
      drawing.cells.push_back(point(at));
      for (int other = 0; other < at; ++other) {
        if (joined(at, other)) drawing.lines.push_back({point(at).name, point(other).name});
      }
    }
    for (const int seat : {0, 1}) {
      const std::string hand = info().seat_names[seat];
      drawing.cells.push_back({hand, seat == 0 ? -4.3 : 4.3, 0, hand + "'s hand"});
      if (p.hands[seat] > 0)
        drawing.pieces.push_back({.cell = hand, .seat = seat, .count = p.hands[seat]});
      for (const int at : SetBits(p.men[seat])) drawing.pieces.push_back({point(at).name, seat});
    }
    return drawing;
  }

  static std::vector<std::string> picks(const Position& /*p*/, Move move) {
    std::vector<std::string> names;
    for (const int at : {move.from, move.to, move.taken}) {
      if (at != kNone) names.push_back(point(at).name);
    }
    return names;
  }
};

}  // namespace

KINGMAKER_GAME(Morris)
