// Backgammon as a one-point match, so with no cube and no gammons. A turn is a roll, such as r65,
// and then one move for each die, such as 24-18, bar-22 or 6-off, or a pass. Each side numbers the
// points from its own home. The first roll is White's die and then Black's, and the higher begins.
#include <numeric>

#include "engine/plugin.hpp"

using namespace kingmaker;

namespace {

constexpr int kOff = 0, kHome = 6, kBar = 25, kMen = 15;

/// How many men a side has on each place, by its own numbers.
using Men = std::array<uint8_t, kBar + 1>;

/// The places with at least so many men, a bit each, without those that are off.
uint32_t places_with(const Men& men, int least) {
  uint32_t places = 0;
  for (int place = 1; place <= kBar; ++place) places |= uint32_t{men[place] >= least} << place;
  return places;
}

/// The same for points alone, by the numbers of the other side.
uint32_t facing(const Men& men, int least) {
  uint32_t points = 0;
  for (int point = 1; point < kBar; ++point)
    points |= uint32_t{men[point] >= least} << (kBar - point);
  return points;
}

int pips_of(const Men& men) {
  int pips = 0;
  for (int place = 1; place <= kBar; ++place) pips += place * men[place];
  return pips;
}

/// The places from which a die can be played.
uint32_t origins(const Men& men, uint32_t blocked, int die) {
  const uint32_t held = men[kBar] > 0 ? 1U << kBar : places_with(men, 1);
  const uint32_t within = held & ~(blocked << die) & ~((2U << die) - 1);
  const int rearmost = static_cast<int>(std::bit_width(held)) - 1;
  if (held == 0 || rearmost > kHome) return within;
  return within | (held & 1U << std::min(die, rearmost));
}

/// Of the 36 rolls, about how many let `own` hit a lone man of `other`.
int shots(const Men& own, const Men& other) {
  const uint32_t open = ~facing(other, 2);
  const uint32_t blots = facing(other, 1) & open;
  const uint32_t all = places_with(own, 1);
  const uint32_t first = own[kBar] > 0 ? 1U << kBar : all;
  int count = 0;
  for (int high = 1; high <= 6 && blots != 0; ++high) {
    for (int low = 1; low <= high; ++low) {
      uint32_t reached = 0;
      for (const auto& [one, next] : {std::pair(high, low), std::pair(low, high)}) {
        uint32_t landed = first >> one & open;
        reached |= landed;
        for (int left = (high == low ? 4 : 2) - std::max<int>(own[kBar], 1);
             left > 0 && landed != 0; --left)
          reached |= landed = ((all & ~(1U << kBar)) | landed) >> next & open;
      }
      if ((reached & blots) != 0) count += high == low ? 1 : 2;
    }
  }
  return count;
}

struct Backgammon {
  static constexpr int kMoveCapacity = 30;
  struct Position {
    std::array<Men, 2> men;
    std::array<uint8_t, 4> dice;  // those left to play, highest first; none before the roll
    uint8_t mover;
    bool opening;
  };
  /// A man's place and the die that moves it. A pass has neither, and a roll has its two dice.
  struct Move {
    uint8_t from, die;
  };

  static GameInfo info() {
    return {.name = "backgammon",
            .seat_names = {"White", "Black"},
            .encoding = {.features = kFeatures, .policy_outputs = 6 * kBar},
            .menu = {.aim = "Bring all your men home, and be the first to bear them off."},
            .distinct_outputs = true};
  }
  static Position start() {
    Men men{};
    std::tie(men[24], men[13], men[8], men[6]) = std::tuple(2, 5, 3, 5);
    return {{men, men}, {}, 0, true};
  }
  static int mover(const Position& p) { return p.mover; }
  static bool by_chance(const Position& p) { return p.dice[0] == 0; }
  static double probability(const Position& p, Move roll) {
    return p.opening ? 1.0 / 30 : roll.from == roll.die ? 1.0 / 36 : 2.0 / 36;
  }

  static void generate(const Position& p, FixedList<Move, kMoveCapacity>& moves) {
    if (p.men[0][kOff] == kMen || p.men[1][kOff] == kMen) return;
    if (!by_chance(p)) return generate_plays(p, moves);
    for (uint8_t one = 1; one <= 6; ++one) {
      for (uint8_t other = 1; other <= 6; ++other) {
        if (p.opening ? one != other : one >= other) moves.push_back({one, other});
      }
    }
  }

  /// Both dice have to be played if they can be, and else the higher.
  static void generate_plays(const Position& p, FixedList<Move, kMoveCapacity>& moves) {
    const Men& own = p.men[p.mover];
    const uint32_t blocked = facing(p.men[1 - p.mover], 2);
    const uint8_t high = p.dice[0], low = p.dice[1];
    const auto add = [&](uint8_t die, uint32_t places, int then) {
      for (const int from : SetBits(places)) {
        Men next = own;
        --next[from];
        ++next[std::max(from - die, kOff)];
        if (then == 0 || next[kOff] == kMen || origins(next, blocked, then) != 0)
          moves.push_back({static_cast<uint8_t>(from), die});
      }
    };
    const uint32_t by_high = origins(own, blocked, high);
    // A man that either die would bear off leaves the same play for the other.
    const uint32_t by_low =
        low == 0 || low == high ? 0 : origins(own, blocked, low) & ~(by_high & ((2U << low) - 1));
    if (low != 0 && low != high) {
      add(high, by_high, low);
      add(low, by_low, high);
    }
    if (moves.empty()) add(high, by_high, 0);
    if (moves.empty()) add(low, by_low, 0);
    if (moves.empty()) moves.push_back({0, 0});
  }

  static Position after(Position p, Move move) {
    if (by_chance(p)) {
      const auto [low, high] = std::minmax(move.from, move.die);
      const uint8_t again = low == high ? high : 0;
      if (p.opening) p.mover = move.from > move.die ? 0 : 1;
      return {p.men, {high, low, again, again}, p.mover, false};
    }
    if (move.die != 0) {
      const int to = std::max(move.from - move.die, kOff);
      Men& other = p.men[1 - p.mover];
      --p.men[p.mover][move.from];
      ++p.men[p.mover][to];
      if (to != kOff) other[kBar] += std::exchange(other[kBar - to], 0);
    }
    p.dice = {p.dice[move.die == p.dice[0] ? 1 : 0], p.dice[2], p.dice[3], 0};
    if (move.die == 0 || p.men[p.mover][kOff] == kMen) p.dice = {};
    if (by_chance(p)) p.mover = 1 - p.mover;
    return p;
  }
  static Outcome outcome(const Position& p, bool has_move) {
    return has_move ? Outcome() : Outcome::win_for(p.men[0][kOff] == kMen ? 0 : 1);
  }

  static uint64_t key(const Position& p) {
    return scramble(std::hash<std::string_view>()({reinterpret_cast<const char*>(&p), sizeof p}));
  }
  /// The race, and what a lone man stands to lose in it.
  static int score(const Position& p, int seat) {
    const auto worth = [&](int side) {
      const int lone = std::popcount(places_with(p.men[side], 1) & ~places_with(p.men[side], 2));
      return (in_contact(p) ? 12 * std::popcount(places_with(p.men[side], 2)) - 6 * lone : 0) -
             4 * pips_of(p.men[side]);
    };
    return worth(seat) - worth(1 - seat);
  }

  static bool in_contact(const Position& p) {
    return std::bit_width(places_with(p.men[0], 1)) + std::bit_width(places_with(p.men[1], 1)) >
           kBar + 2;
  }

  // For each side: its men, and while there is contact what a player would count. Then the race and
  // the dice. Up to four men have a feature each, and further ones are counted in binary.
  static constexpr int kSide = 8 * kBar + kMen + 19 + 7 + 7, kLeads = 41,
                       kFeatures = 2 * kSide + kLeads + 24 + 2;
  static void describe(const Position& p, FeatureSet& features) {
    features = {};
    int next = 0;
    const auto put = [&](uint64_t bits, int width) {
      features.words[next / 64] |= bits << next % 64;
      if (next % 64 + width > 64) features.words[next / 64 + 1] |= bits >> (64 - next % 64);
      next += width;
    };
    const bool contact = in_contact(p);
    for (const int seat : {int{p.mover}, 1 - p.mover}) {
      const Men& own = p.men[seat];
      for (int place = 1; place <= kBar; ++place)
        put(own[place] <= 4 ? bit(own[place]) - 1 : 15 + 16 * (own[place] - 4), 8);
      put(bit(own[kOff]) - 1, kMen);
      const uint32_t made = places_with(own, 2) & ~(1U << kBar);
      int prime = 0;
      for (uint32_t run = made; run != 0 && prime < 6; run &= run >> 1) ++prime;
      put(contact ? bit((shots(own, p.men[1 - seat]) + 1) / 2) : 0, 19);
      put(contact ? bit(prime) : 0, 7);
      put(contact ? bit(std::popcount(made & ((2U << kHome) - 1))) : 0, 7);
    }
    const int own = pips_of(p.men[p.mover]), other = pips_of(p.men[1 - p.mover]);
    // A lead counts for less in a longer race.
    const double lead = (other - own + 4) / std::sqrt(own + other + 8.0);
    put(bit(kLeads / 2 +
            std::clamp<int>(static_cast<int>(std::lround(5 * lead)), -kLeads / 2, kLeads / 2)),
        kLeads);
    for (int face = 1; face <= 6; ++face)
      put(bit(static_cast<int>(std::ranges::count(p.dice, face))) - 1, 4);
    put((contact ? 1 : 0) + (p.opening ? 2 : 0), 2);
  }
  // A pass is never one of several moves, so any output serves for it.
  static PolicyIndex policy_index(const Position& /*p*/, Move move) {
    return {static_cast<uint16_t>(move.die == 0 ? 0 : 6 * (move.from - 1) + move.die - 1), 0};
  }

  static std::string place_text(int place) {
    return place <= kOff ? "off" : place == kBar ? "bar" : std::to_string(place);
  }
  static std::string move_text(const Position& p, Move move) {
    if (by_chance(p)) return fmt::format("r{}{}", move.from, move.die);
    return move.die == 0 ? "pass" : place_text(move.from) + "-" + place_text(move.from - move.die);
  }
  /// It reads 24/18 too.
  static std::vector<int> matching(const Position& p, const FixedList<Move, kMoveCapacity>& moves,
                                   std::string_view text) {
    std::string typed = lowercase(trim(text));
    std::ranges::replace(typed, '/', '-');
    for (int index = 0; index < moves.size(); ++index) {
      if (move_text(p, moves[index]) == typed) return {index};
    }
    return {};
  }

  /// The mover, the dice, and for each side a hexadecimal digit for each place, from off to the
  /// bar.
  static std::string position_text(const Position& p) {
    std::string text = p.mover == 0 ? "W:" : "B:";
    for (const int die : p.dice) text += die == 0 ? "" : std::to_string(die);
    if (by_chance(p)) text += p.opening ? "start" : "roll";
    for (const Men& men : p.men) {
      text += ':';
      for (const int count : men) text += fmt::format("{:x}", count);
    }
    return text;
  }
  static Position parse_position(std::string_view text) {
    const auto parts = split(text, ':');
    Position p{};
    bool sound = parts.size() == 4 && parts[2].size() == kBar + 1 && parts[3].size() == kBar + 1;
    for (int seat = 0; seat < 2 && sound; ++seat) {
      for (int place = kOff; place <= kBar; ++place)
        p.men[seat][place] = std::string_view("0123456789abcdef").find(parts[2 + seat][place]) % 16;
      sound = std::accumulate(p.men[seat].begin(), p.men[seat].end(), 0) == kMen;
    }
    if (sound) {
      for (size_t index = 0; index < std::min<size_t>(parts[1].size(), 4); ++index)
        p.dice[index] = std::string_view("123456").find(parts[1][index]) + 1;
      p.mover = parts[0] == "B" ? 1 : 0;
      p.opening = parts[1] == "start";
    }
    if (!sound || position_text(p) != text || !std::ranges::is_sorted(p.dice, std::greater()) ||
        (p.dice[2] != 0 && p.dice[0] != p.dice[p.dice[3] != 0 ? 3 : 2]) ||
        (places_with(p.men[0], 1) & facing(p.men[1], 1)) != 0)
      throw Error("a position is like {}, with 15 men a side and no point shared",
                  position_text(after(start(), {6, 5})));
    return p;
  }

  static std::string diagram(const Position& p, int seat) {
    std::string text;
    for (const bool top : {true, false}) {
      std::string numbers, men;
      for (int column = 0; column < 12; ++column) {
        const int point = top ? 13 + column : 12 - column;
        const int side = p.men[seat][point] > 0 ? seat : 1 - seat;
        const int count = p.men[side][side == seat ? point : kBar - point];
        numbers += fmt::format("{}{:>4}", column == 6 ? " |" : "", point);
        men += fmt::format("{}{:>4}", column == 6 ? " |" : "",
                           count == 0 ? "." : fmt::format("{}{}", count, "WB"[side]));
      }
      text += top ? fmt::format("{}\n{}\n\n", numbers, men) : fmt::format("{}\n{}\n", men, numbers);
    }
    for (const int side : {0, 1})
      text += fmt::format("{}: {} on the bar, {} off, {} pips\n", side == 0 ? "White" : "Black",
                          p.men[side][kBar], p.men[side][kOff], pips_of(p.men[side]));
    return by_chance(p) ? text : text + dice_text(p) + "\n";
  }
  static std::string dice_text(const Position& p) {
    std::string text = "To play:";
    for (const int die : p.dice) text += die == 0 ? "" : fmt::format(" {}", die);
    return text;
  }

  /// The board is drawn with White's numbers.
  static std::string cell_of(int seat, int place) {
    if (place <= kOff || place == kBar)
      return (seat == 0 ? "White " : "Black ") + place_text(place);
    return place_text(seat == 0 ? place : kBar - place);
  }
  static std::vector<std::string> route(const Position& p, Move move) {
    if (by_chance(p) || move.die == 0) return {move_text(p, move)};
    return {cell_of(p.mover, move.from), cell_of(p.mover, move.from - move.die)};
  }
  static std::vector<Drawing::Effect> effects(const Position& p, Move move) {
    const Position next = after(p, move);
    std::vector<Drawing::Effect> all;
    if (next.men[1 - p.mover][kBar] > p.men[1 - p.mover][kBar]) all.push_back({"A man is hit."});
    if (!by_chance(next)) all.push_back({dice_text(next) + "."});
    return all;
  }
  static Drawing draw(const Position& p) {
    Drawing drawing{.width = 14.6, .height = 7, .kinds = {"man"}, .turns = {0, 180}};
    for (int point = 1; point < kBar; ++point) {
      const int column = point <= 12 ? 12 - point : point - 13;
      drawing.cells.push_back(
          {cell_of(0, point), column - (column < 6 ? 6.6 : 5.6), point <= 12 ? 2.5 : -2.5});
      if (point % kHome != 1) drawing.lines.push_back({cell_of(0, point - 1), cell_of(0, point)});
    }
    for (const int seat : {0, 1}) {
      drawing.cells.push_back({cell_of(seat, kBar), -0.6, seat == 0 ? -1.0 : 1.0});
      drawing.cells.push_back({cell_of(seat, kOff), 6.7, seat == 0 ? 1.5 : -1.5});
      for (int place = kOff; place <= kBar; ++place) {
        if (p.men[seat][place] > 0)
          drawing.pieces.push_back(
              {.cell = cell_of(seat, place), .seat = seat, .count = p.men[seat][place]});
      }
    }
    return drawing;
  }
};

}  // namespace

KINGMAKER_GAME(Backgammon)
