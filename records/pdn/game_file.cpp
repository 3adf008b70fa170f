#include "records/pdn/game_file.hpp"

#include <fstream>
#include <sstream>

#include "io/error.hpp"
#include "io/text.hpp"
#include "records/pdn/reader.hpp"

namespace kingmaker {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxFileBytes = 256 << 20;
constexpr size_t kStartBytes = 1 << 16;

std::string decoded_start(const Path& path, const std::string& encoding) {
  const std::string bytes = start_of_file(path, kStartBytes);
  Decoder decoder(encoding);
  std::string text;
  try {
    decoder.decode(bytes, true, text);
  } catch (const Error& error) {
    throw Error("{} cannot be added to: {}", path.string(), error.what());
  }
  return text;
}

bool is_stream(const Path& path) { return fs::exists(path) && !fs::is_regular_file(path); }

}  // namespace

TextForm TextForm::of(const Path& path, const std::string& encoding) {
  const std::string start = decoded_start(path, encoding);
  const bool returns = start.find("\r\n") != std::string::npos;
  return {encoding, returns ? "\r\n" : "\n", start.starts_with("\ufeff")};
}

std::string TextForm::bytes_of(std::string_view text) const {
  return encoded(with_line_ends(text, line_end), encoding);
}

GameFile::GameFile(Path path, const std::string& encoding) : path_(std::move(path)) {
  if (fs::is_fifo(path_)) return;
  { const PendingFile trial(path_); }  // so that a bad path fails before there is a game to lose
  const std::string start = decoded_start(path_, encoding);
  if (start.empty()) return;
  const auto refuse = [&] {
    throw Error("{} holds something else than games; choose another file", path_.string());
  };
  if (start.find('\0') != std::string::npos) refuse();
  first_size_ = fs::file_size(path_);
  std::ifstream stream(path_, std::ios::binary);
  PdnReader reader(stream, encoding);
  bool has_games = false;
  while (const std::optional<GameRecord> game = reader.next()) {
    has_games = true;
    unended_ = game->ending.empty();
  }
  if (!has_games && !trim(start).empty() && lowercase(path_.extension().string()) != ".pdn")
    refuse();
  form_ = TextForm::of(path_, reader.decoder().encoding());
}

std::string GameFile::gap_after(uintmax_t size) const {
  if (size == 0) return "";
  if (unended_ && size == first_size_) return form_.bytes_of("\n*\n\n");
  const std::string blank_line = form_.bytes_of("\n\n");
  std::string end(std::min<uintmax_t>(size, blank_line.size()), '\0');
  std::ifstream(path_, std::ios::binary)
      .seekg(-std::ssize(end), std::ios::end)
      .read(end.data(), std::ssize(end));
  if (end == blank_line) return "";
  return end.ends_with(form_.bytes_of("\n")) ? form_.bytes_of("\n") : blank_line;
}

void GameFile::add(const GameRecord& game) {
  if (is_stream(path_)) return append_to_file(path_, to_pdn(game));
  const Descriptor lock = lock_file(path_);
  append_to_file(path_, gap_after(fs::file_size(path_)) + form_.bytes_of(to_pdn(game)));
}

void GameFile::take_up(LoadedGame game) {
  saved_ = encoded(game.text, form_.encoding);
  saved_at_ = std::string::npos;
  loaded_ = std::move(game);
}

void GameFile::next_game() {
  loaded_.reset();
  saved_.clear();
}

std::string GameFile::bytes_in_progress(GameRecord game) const {
  if (!loaded_) return form_.bytes_of(to_pdn(game));
  if (const auto text = continued_pdn(*loaded_, game, form_.line_end))
    return encoded(*text, form_.encoding);
  game.prose.clear();  // it stands before the loaded game
  return encoded(loaded_->text, form_.encoding) +
         form_.bytes_of(fmt::format("{}\n\n{}", loaded_->record.ending.empty() ? "\n*" : "",
                                    trim(to_pdn(game))));
}

void GameFile::save(const GameRecord& game) {
  if (is_stream(path_)) return add(game);
  const Descriptor lock = lock_file(path_);
  std::string bytes = read_file(path_, kMaxFileBytes);
  // Another process may have moved the game. If it has changed it, both versions are kept.
  if (saved_at_ > bytes.size() || bytes.compare(saved_at_, saved_.size(), saved_) != 0)
    saved_at_ = bytes.rfind(saved_);
  if (saved_.empty() || saved_at_ == std::string::npos) {
    next_game();
    saved_at_ = (bytes += gap_after(bytes.size())).size();
  }
  std::string now = bytes_in_progress(game);
  if (now == saved_) return;
  write_file(path_, bytes.replace(saved_at_, saved_.size(), now));
  saved_ = std::move(now);
}

LastGame load_last_game(const Path& path, Replayer replayer, const std::string& encoding) {
  Decoder decoder(encoding);
  std::string text;
  decoder.decode(read_file(path, kMaxFileBytes), true, text);
  std::istringstream stream(text);
  PdnReader reader(stream, "UTF-8");
  std::optional<GameRecord> last;
  while (std::optional<GameRecord> record = reader.next()) last = std::move(record);
  if (!last) throw Error("{} holds no games", path.string());
  Replay replay = replayer.replay(*last);
  if (last->fault) throw Error("{}: {}", path.string(), describe_fault(*last));
  replay.warnings.insert(replay.warnings.end(), reader.closing_warnings().begin(),
                         reader.closing_warnings().end());
  const TextSpan span = last->source.whole;
  text = text.substr(span.begin, span.end - span.begin);
  decoder.require_whole(text);
  return {{std::move(*last), std::move(text)}, std::move(replay)};
}

GameFile& GameSaver::open(const Path& path) {
  const Path identity = std::filesystem::weakly_canonical(std::filesystem::absolute(path));
  const auto [entry, is_new] = files_.try_emplace(identity, path, encoding_);
  if (is_new && loaded_ && same_file(path, loaded_->first)) entry->second.take_up(loaded_->second);
  return entry->second;
}

void GameSaver::continue_in(const Path& path, LoadedGame game) {
  loaded_.emplace(path, std::move(game));
}

void GameSaver::next_game() {
  loaded_.reset();
  for (auto& entry : files_) entry.second.next_game();
}

}  // namespace kingmaker
