#include "records/pdn/census.hpp"

#include "records/pdn/game_file.hpp"
#include "records/pdn/pdn_file.hpp"
#include "records/pdn/record.hpp"

namespace kingmaker {
namespace {

/// The form that a file keeps when it is rewritten in place. Its encoding may show only at its end.
TextForm own_form(const Path& path, const std::string& encoding) {
  std::ifstream stream(path, std::ios::binary);
  PdnReader reader(stream, encoding);
  while (reader.next()) {
  }
  if (reader.decoder().lossy()) {
    throw Error("{} is left as it was, since some bytes are not {}; name its --encoding",
                path.string(), reader.decoder().encoding());
  }
  return TextForm::of(path, reader.decoder().encoding());
}

void count(const ReplayedGame& game, Census& census) {
  const GameRecord& record = game.record;
  ++census.games;
  const std::string result = record.result();
  if (result.size() <= 2 * static_cast<size_t>(kMaxSeats))
    ++census.results[in_own_tokens(result, record)];
  const bool white_starts = game.replay.rules && game.replay.rules->info().seat_names[0] == "White";
  if (result == "1-0" || result == "0-1")
    ++((result == "1-0") == white_starts ? census.white_wins : census.black_wins);
  if (result == "1/2-1/2") ++census.draws;
  census.legal_games += record.fault ? 0 : 1;
  census.plies += game.replay.plies;
  if (record.fault && census.errors.size() < Census::kMostErrorsListed)
    census.errors.emplace_back(record.number, *record.fault);
}

}  // namespace

Census take_census(const CensusRequest& request, const Notices& notices, const Warn& on_error) {
  const Path& path = request.file;
  const bool in_place = same_file(path, request.out);
  const Descriptor lock = in_place ? lock_file(path) : Descriptor();
  PdnFile file(path, request.rules, Replayer::kAnyGame, request.encoding);
  const TextForm form = in_place ? own_form(path, request.encoding) : TextForm();
  std::optional<PendingFile> clean;
  if (!request.out.empty()) clean.emplace(request.out);
  if (form.marked) clean->write(form.bytes_of("\ufeff"));
  const auto write = [&](const std::string& text) {
    file.reader().decoder().require_whole(text);
    clean->write(form.bytes_of(text));
  };
  Census census;
  while (const auto game = file.next(notices)) {
    count(*game, census);
    if (game->record.fault) on_error(describe_fault(game->record));
    if (clean && !game->record.fault) write(to_pdn(game->record));
    if (census.games % 1000 == 0) notices.progress(fmt::format("{} games read", census.games));
  }
  notices.progress("");
  if (census.games == 0) throw Error("{} holds no games", path.string());
  if (!clean) return census;
  const int64_t bad_games = census.games - census.legal_games;
  if (bad_games > 0 && in_place) {
    census.unwritten =
        path.string() + " is left as it was, since rewriting it would lose its bad games";
    return census;
  }
  write(prose_to_pdn(file.reader().closing_prose()));
  if (!in_place && !request.overwrite) clean->require_no_loss();
  clean->commit();
  notices.note(fmt::format("Wrote {} games to {}, leaving out {} bad ones.", census.legal_games,
                           request.out.string(), bad_games));
  const std::string& encoding = file.reader().decoder().encoding();
  if (!in_place && request.encoding.empty() && !encoding.empty() && !encoding.starts_with("UTF"))
    notices.note(fmt::format("It was read as {}. If names look wrong, give --encoding.", encoding));
  return census;
}

}  // namespace kingmaker
