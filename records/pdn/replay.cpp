#include "records/pdn/replay.hpp"

#include <algorithm>
#include <map>

#include "engine/catalog.hpp"
#include "engine/typed_moves.hpp"
#include "io/error.hpp"
#include "io/remedies.hpp"
#include "io/text.hpp"
#include "records/pdn/prose.hpp"

namespace kingmaker {
namespace {

using ItemKind = RecordItem::Kind;

std::string plain_text(const RecordLine& line) {
  std::vector<std::string> parts;
  for (const RecordItem& item : line) {
    parts.push_back(item.kind == ItemKind::kVariation ? plain_text(item.variation)
                                                      : item.text + item.mark);
  }
  return "(" + join(parts, " ") + ")";
}

class LinePlayer {
 public:
  explicit LinePlayer(Replay& replay) : replay_(&replay) {}

  /// Plays the line on `board`, and returns the first fault in it. A line with one stays as it is,
  /// and `legal_part` then has it with all from the fault on as a comment.
  std::optional<Fault> play(RecordLine& line, std::unique_ptr<Board>& board,
                            std::optional<RecordLine>* legal_part = nullptr) {
    RecordLine played;
    played.reserve(line.size());
    for (size_t index = 0; index < line.size(); ++index) {
      const auto first = line.begin() + static_cast<ptrdiff_t>(index);
      RecordItem item = *first;
      try {
        if (item.kind == ItemKind::kMove) {
          make(resolve(line, index, item, *board), item, *board);
        } else if (item.kind == ItemKind::kSetUp) {
          board = replay_->rules->board(item.text);
          item.text = board->saved_fen();
        } else if (item.kind == ItemKind::kVariation) {
          play_variation(item, *board);
        } else if (item.style == RecordItem::Style::kBare) {
          play_bare_words(item, *board, played);
          if (item.text.empty()) continue;
        }
      } catch (const Error& error) {
        if (legal_part != nullptr) {
          played.push_back({ItemKind::kComment, "Not read: " + plain_text({first, line.end()})});
          *legal_part = std::move(played);
        }
        return Fault{item.line, fmt::format("ply {}: {}", board->plies() + 1, error.what())};
      }
      played.push_back(std::move(item));
    }
    line = std::move(played);
    return std::nullopt;
  }

 private:
  static void make(int move, RecordItem& item, Board& board) {
    item.text = board.move_text(move);
    item.seat = board.mover();
    board.play(move);
  }

  /// Plays the moves that the words begin with, and leaves the rest in `item`.
  void play_bare_words(RecordItem& item, Board& board, RecordLine& played) {
    std::string_view rest = item.text;
    while (std::optional<RecordItem> move = take_bare_move(rest, board)) {
      move->line = item.line;
      make(board.parse_move(move->text), *move, board);
      played.push_back(std::move(*move));
    }
    if (const auto warning = check_prose(rest, board))
      replay_->warnings.push_back({item.line, *warning});
    item.text = std::string(rest);
    item.style = RecordItem::Style::kBraces;
  }

  void play_variation(RecordItem& item, const Board& after_move) {
    std::optional<Fault> fault = Fault{item.line, "the game has too many variations to check"};
    if ((effort_ += 1 + after_move.plies() / 16) < kMostEffort) {
      auto board = after_move.clone();
      if (board->plies() > 0) board->undo();
      fault = play(item.variation, board);
    }
    if (!fault) return;
    replay_->warnings.push_back({fault->line, "a variation is kept as a comment: " + fault->cause});
    item = {ItemKind::kComment, plain_text(item.variation)};
  }

  /// A jump that is written leg by leg takes up the items after `index` too. Of several jumps with
  /// the same two ends, takes the one that lets the line go on furthest.
  int resolve(const RecordLine& line, size_t& index, RecordItem& item, const Board& board) {
    while (index + 1 < line.size() && line[index + 1].kind == ItemKind::kMove &&
           join_leg(item.text, line[index + 1].text, board)) {
      item.mark = line[++index].mark;
    }
    const std::vector<int> candidates = board.matching(item.text);
    if (candidates.size() == 1) return candidates[0];
    std::multimap<size_t, int, std::greater<>> by_reach;
    for (const int move : candidates) by_reach.emplace(reach(line, index, move, board), move);
    if (!by_reach.empty() && by_reach.count(by_reach.begin()->first) == 1 &&
        effort_ < kMostEffort) {
      return by_reach.begin()->second;
    }
    return board.parse_move(item.text);  // throws, and lists the candidates
  }

  /// The index of the first item that cannot be played once `move` is taken for item `index`.
  size_t reach(const RecordLine& line, size_t index, int move, const Board& before) {
    const auto board = before.clone();
    board->play(move);
    while (++index < line.size() && line[index].kind != ItemKind::kSetUp &&
           line[index].style != RecordItem::Style::kBare && ++effort_ < kMostEffort) {
      if (line[index].kind != ItemKind::kMove) continue;
      const std::vector<int> candidates = board->matching(line[index].text);
      if (candidates.size() != 1) {
        size_t furthest = index;
        for (const int next : candidates)
          furthest = std::max(furthest, reach(line, index, next, *board));
        return furthest;
      }
      board->play(candidates[0]);
    }
    return index;
  }

  static constexpr int kMostEffort = 1'000'000;
  Replay* replay_;
  int effort_ = 0;
};

/// The position of a FEN tag. The standard lets one of draughts leave out an empty side, and have
/// "?" for the mover, whom the first move then shows. Lidraughts has "?" for the usual start.
std::unique_ptr<Board> first_board(const GameRecord& record, Replay& replay) {
  const Rules& rules = *replay.rules;
  std::string fen(trim(record.tag("FEN")));
  if (fen == "?") return rules.start();
  if (rules.info().pdn.game_type == 0) return rules.board(fen);
  if (fen.size() > 3 && fen[1] == ':' && (fen[2] == 'W' || fen[2] == 'B') &&
      fen.find_first_of(":WB", 3) == std::string::npos)
    fen = fen.substr(0, fen.find_last_not_of('.') + 1) + (fen[2] == 'W' ? ":B" : ":W");
  if (!fen.starts_with("?:")) return rules.board(fen);
  const auto board_for = [&](int seat) {
    return rules.board(rules.info().seat_names[seat][0] + fen.substr(1));
  };
  const auto move = std::ranges::find(record.items, ItemKind::kMove, &RecordItem::kind);
  if (move != record.items.end())
    return board_for(board_for(0)->matching(move->text).empty() ? 1 : 0);
  replay.warnings.push_back(
      {record.line,
       fmt::format("the position does not say who moves, so {} does", rules.info().seat_names[0])});
  return board_for(0);
}

}  // namespace

SharedRules Replayer::rules_of(const GameRecord& record) {
  std::string name(record.tag("Game"));
  const std::vector<std::string> known = game_names();
  // Other programs use a Game tag for a game's number or title.
  if (std::ranges::count(known, name) == 0 && name != default_rules_->info().name) name.clear();
  const std::string_view type = record.tag("GameType");
  SharedRules rules = !type.empty()   ? rules_of_game_type(type, default_rules_)
                      : !name.empty() ? named(name, record)
                                      : rules_of_variant(record.tag("Variant"));
  if (!rules) return default_rules_;
  if (scope_ == kOnlyTheseRules && rules->info().label() != default_rules_->info().label()) {
    throw Error("it is a game of {}, not {}", rules->info().label(),
                default_rules_->info().label());
  }
  return rules;
}

SharedRules Replayer::named(const std::string& name, const GameRecord& record) {
  // In a record of draughts, a Rules tag is somebody else's.
  const bool draughts = name == default_game() && make_rules(name)->info().pdn.game_type != 0;
  const RuleOptions options = draughts ? RuleOptions() : parse_options(record.tag("Rules"));
  const auto fits = [&](const SharedRules& rules) {
    return rules && rules->info().name == name && rules->info().options == options;
  };
  if (fits(default_rules_)) return default_rules_;
  if (!fits(last_named_)) last_named_ = make_rules(name, options);
  return last_named_->info().label() == default_rules_->info().label() ? default_rules_
                                                                       : last_named_;
}

Replay Replayer::replay(GameRecord& record, bool up_to_fault) {
  Replay replay;
  replay.warnings = record.warnings;
  try {
    replay.rules = rules_of(record);
    if (!record.fault) replay.board = first_board(record, replay);
  } catch (const Error& error) {
    record.fault = Fault{record.line, error.what()};
    if (!replay.rules) return replay;
  }
  std::optional<RecordLine> legal_part;
  if (!record.fault) {
    if (!record.tag("FEN").empty()) record.set_tag("FEN", replay.board->saved_fen());
    record.fault =
        LinePlayer(replay).play(record.items, replay.board, up_to_fault ? &legal_part : nullptr);
  }
  const GameInfo& read_as = replay.rules->info();
  const bool untyped = read_as.pdn.game_type != 0 && record.tag("GameType").empty();
  const std::string guess = record.fault && untyped ? guess_game_type(record, read_as) : "";
  if (record.fault && legal_part && guess.empty()) {
    replay.warnings.insert(replay.warnings.begin(), *record.fault);
    record.fault.reset();
    record.items = std::move(*legal_part);
  }
  const auto plies = std::ranges::count(record.items, ItemKind::kMove, &RecordItem::kind);
  // Only a word that looked like a move began such a game, and nothing would once it is written.
  if (!record.fault && record.number > 0 && record.tags.empty() && plies == 0) {
    record.fault = Fault{record.line, "it begins like a game, but has neither a tag nor a move"};
  }
  if (record.fault) {
    replay.board.reset();
    if (!guess.empty()) {
      record.fault->cause = fmt::format("it looks like {}, and has no GameType tag, so {} ({})",
                                        guess, kChooseGame.by_flag, record.fault->cause);
    }
    if (const std::string_view game = record.tag("Game");
        !game.empty() && is_letter(game[0]) && game != read_as.name) {
      record.fault->cause +=
          fmt::format("; if '{}' is a game, {}", excerpt(game), kLoadPlugin.by_flag);
    }
    return replay;
  }
  replay.plies = static_cast<int>(plies);
  if (untyped && read_as.name != default_game()) tag_game(record, read_as);
  if (const std::string_view type = record.tag("GameType"); !type.empty())
    record.set_tag("GameType", standard_game_type(type));
  if (const std::string_view tagged = trim(record.tag("Result"));
      !tagged.empty() && tagged != "?" && !parse_result(tagged) &&
      !(is_score(tagged) && record.result() != "*")) {
    replay.warnings.push_back(
        {record.line, fmt::format("the Result tag's '{}' is no result, such as 1-0, 0-1 or 1/2-1/2",
                                  excerpt(tagged))});
  }
  if (!record.ending.empty() && record.ending != "*" && record.ending != record.result()) {
    replay.warnings.push_back(
        {record.line, fmt::format("the moves end in {}, but the Result tag's {} counts",
                                  record.ending, record.result())});
  }
  return replay;
}

}  // namespace kingmaker
