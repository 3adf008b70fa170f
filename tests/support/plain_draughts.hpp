// The draughts family on a plain array, sharing nothing with the bitboards or their table of rules.
#pragma once

#include <array>
#include <set>
#include <tuple>

#include "tests/support/fixtures.hpp"

namespace kingmaker {

/// White is at the bottom, and its pieces are positive: 1 for a man and 2 for a king.
class PlainDraughts {
 public:
  using Place = std::pair<int, int>;  // row from the top, column from the left

  struct Path {
    std::vector<Place> stops;
    std::vector<Place> victims;
    int piece;  // at the end
  };

  /// With pieces strewn at random, one in four of them a king.
  PlainDraughts(const std::string& game, Random& random)
      : game_(game), size_(game == "international" ? 10 : 8), side_(random.below(2) * 2 - 1) {
    std::vector<Place> places = dark_places();
    random.shuffle(places);
    for (const int side : {1, -1}) {
      for (int count = 1 + random.below(size_ == 10 ? 20 : 12); count > 0; --count) {
        const bool king = random.below(4) == 0 || places.back().first == far_row(side);
        at(places.back()) = king ? 2 * side : side;
        places.pop_back();
      }
    }
  }

  /// Every way to move, with every choice of landing squares.
  std::vector<Path> paths() const {
    std::vector<Path> captures;
    std::vector<Path> steps;
    for (const Place& from : dark_places()) {
      if (get(from) * side_ <= 0) continue;
      PlainDraughts lifted = *this;
      lifted.at(from) = 0;
      lifted.finish({{from}, {}, get(from)}, captures);
      for (const Place& way : kWays) {
        if (std::abs(get(from)) == 1 && way.first != -side_) continue;
        for (const Place& to : run(from, way, get(from)))
          steps.push_back({{from, to}, {}, get(from)});
      }
    }
    if (captures.empty()) return steps;
    std::vector<int> best;
    for (const Path& path : captures) best = std::max(best, rank(path));
    std::erase_if(captures, [&](const Path& path) { return rank(path) < best; });
    return captures;
  }

  /// Paths with the same identity are one move.
  std::string identity(Path path) const {
    if (!flying()) return text(path.stops);
    std::ranges::sort(path.victims);
    return text({path.stops[0], path.stops.back()}) + " " + text(path.victims);
  }

  PlainDraughts after(const Path& path) const {
    PlainDraughts next = *this;
    next.at(path.stops[0]) = 0;
    for (const Place& victim : path.victims) next.at(victim) = 0;
    next.at(path.stops.back()) = path.stops.back().first == far_row(side_) ? 2 * side_ : path.piece;
    next.side_ = -side_;
    return next;
  }

  std::string text(const std::vector<Place>& places) const {
    std::vector<std::string> names(places.size());
    std::ranges::transform(places, names.begin(), [&](Place place) { return name(place); });
    return join(names, "x");
  }

  std::string fen() const {
    std::array<std::vector<std::string>, 2> lists;
    for (const Place& place : dark_places()) {
      if (get(place) != 0)
        lists[get(place) > 0 ? 0 : 1].push_back((std::abs(get(place)) == 2 ? "K" : "") +
                                                name(place));
    }
    return fmt::format("{}:W{}:B{}", side_ > 0 ? "W" : "B", join(lists[0], ","),
                       join(lists[1], ","));
  }

 private:
  static constexpr int kOutside = 9;
  static constexpr std::array<Place, 4> kWays{{{1, 1}, {1, -1}, {-1, 1}, {-1, -1}}};

  static Place next_to(Place place, Place way) {
    return {place.first + way.first, place.second + way.second};
  }
  bool flying() const { return game_ != "italian" && game_ != "checkers"; }
  int far_row(int side) const { return side > 0 ? 0 : size_ - 1; }
  int& at(Place place) { return cells_[place.first][place.second]; }
  int get(Place place) const {
    const auto [least, most] = std::minmax(place.first, place.second);
    return least < 0 || most >= size_ ? kOutside : cells_[place.first][place.second];
  }

  std::string name(Place place) const {
    if (game_ == "russian" || game_ == "brazilian")
      return fmt::format("{:c}{}", 'a' + place.second, 8 - place.first);
    return std::to_string((place.first * size_ + place.second) / 2 + 1);
  }

  std::vector<Place> dark_places() const {
    std::vector<Place> places;
    for (int cell = 0; cell < size_ * size_; ++cell) {
      if ((cell / size_ + cell % size_) % 2 == (game_ == "italian" ? 0 : 1))
        places.emplace_back(cell / size_, cell % size_);
    }
    return places;
  }

  /// The empty places that a piece can reach one way.
  std::vector<Place> run(Place from, Place way, int piece) const {
    std::vector<Place> places;
    for (Place to = next_to(from, way); get(to) == 0; to = next_to(to, way)) {
      places.push_back(to);
      if (std::abs(piece) == 1 || !flying()) break;
    }
    return places;
  }

  /// For each victim in reach, the path with each landing place added.
  std::vector<std::vector<Path>> hops(const Path& path) const {
    std::vector<std::vector<Path>> all;
    const bool man = std::abs(path.piece) == 1;
    for (const Place& way : kWays) {
      if (man && !flying() && way.first != -side_) continue;
      Place victim = next_to(path.stops.back(), way);
      while (!man && flying() && get(victim) == 0) victim = next_to(victim, way);
      const int taken = -side_ * get(victim);
      if ((taken != 1 && taken != 2) || std::ranges::count(path.victims, victim) > 0 ||
          (game_ == "italian" && man && taken == 2))
        continue;
      std::vector<Path> landed;
      for (const Place& landing : run(victim, way, path.piece)) {
        Path& longer = landed.emplace_back(path);
        longer.stops.push_back(landing);
        longer.victims.push_back(victim);
        if (game_ == "russian" && landing.first == far_row(side_)) longer.piece = 2 * side_;
      }
      if (!landed.empty()) all.push_back(landed);
    }
    return all;
  }

  void finish(const Path& path, std::vector<Path>& finished) const {
    const auto goes_on = [&](const Path& longer) { return !hops(longer).empty(); };
    for (const std::vector<Path>& landed : hops(path)) {
      if (std::ranges::none_of(landed, goes_on))
        finished.insert(finished.end(), landed.begin(), landed.end());
      for (const Path& longer : landed) finish(longer, finished);
    }
  }

  std::vector<int> rank(const Path& path) const {
    std::vector<int> rank;
    if (game_ == "international" || game_ == "brazilian" || game_ == "italian")
      rank.push_back(static_cast<int>(path.victims.size()));
    if (game_ != "italian") return rank;
    rank.insert(rank.end(), {std::abs(path.piece), 0});
    for (const Place& victim : path.victims) {
      rank[2] += std::abs(get(victim));
      rank.push_back(std::abs(get(victim)));
    }
    return rank;
  }

  std::string game_;
  int size_;
  int side_;
  std::array<std::array<int, 10>, 10> cells_{};
};

}  // namespace kingmaker
