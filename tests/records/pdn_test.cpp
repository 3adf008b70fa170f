#include <regex>

#include "arena/analysis.hpp"
#include "arena/match.hpp"
#include "engine/search/simple_players.hpp"
#include "tests/support/records.hpp"

namespace kingmaker {
namespace {

/// The tokens of PDN 3.0's grammar for writing. Returns the text from the first that is none.
std::string outside_strict_grammar(std::string_view text) {
  static const std::regex token(
      R"(\[[A-Z]\w* "|(\d+\.(\.\.)? )?[1-9]\d?(-[1-9]\d?|(x[1-9]\d?)+)[!?]*(?=[\s)])|\$\d+|[()]|\*\n\n)");
  while (!(text = text.substr(std::min(text.find_first_not_of(" \n"), text.size()))).empty()) {
    std::cmatch found;
    const bool matches = std::regex_search(text.begin(), text.end(), found, token,
                                           std::regex_constants::match_continuous);
    if (text[0] == '%' || text[0] == '{' || text[0] == '/') {
      text.remove_prefix(text.find(text[0] == '%' ? '\n' : text[0] == '{' ? '}' : '/', 1) + 1);
    } else if (!matches || found.str() == "1-1") {
      break;
    } else if (text[0] == '[') {
      size_t end = found.length();
      while (text.at(end) != '"') end += text[end] == '\\' ? 2 : 1;
      if (text.at(end + 1) != ']') break;
      text.remove_prefix(end + 2);
    } else {
      text.remove_prefix(found.length());
    }
  }
  return std::string(text);
}

std::string flattened(const RecordLine& line) {
  std::string text;
  for (const RecordItem& item : line)
    text += fmt::format("{}<{}{}{}>", static_cast<int>(item.kind), item.text, item.mark,
                        flattened(item.variation));
  return text;
}

void expect_same_after_rewriting(const GameRecord& game) {
  const std::vector<GameRecord> again = read(to_pdn(game));
  ASSERT_EQ(again.size(), 1) << to_pdn(game);
  EXPECT_EQ(describe_fault(again[0]), "");
  GameRecord tagged = game;
  for (const char* name : {"ResultText", "Result"}) {
    if (!again[0].tag(name).empty()) tagged.set_tag(name, std::string(again[0].tag(name)));
  }
  EXPECT_EQ(again[0].tags, tagged.tags);
  EXPECT_EQ(flattened(again[0].items), flattened(game.items));
  EXPECT_EQ(again[0].result(), game.result());
}

TEST(Pdn, GivesEveryFigureOfThePublicCollectionsAndRewritesThemUnchanged) {
  SKIP_WITHOUT_DATA();
  const auto rows = data_rows("pdn/expected.tsv");
  ASSERT_FALSE(rows.empty());
  for (const auto& row : rows) {
    std::map<std::string, int64_t> counts;
    for (const GameRecord& game : read(contents(DATA_DIR "/pdn/" + row[0]))) {
      ++counts["games"];
      ++counts[game.result()];
      if (game.fault) continue;
      ++counts["legal"];
      counts["plies"] += std::ranges::count(game.items, RecordItem::Kind::kMove, &RecordItem::kind);
      expect_same_after_rewriting(game);
      if (game.number < 1000) {
        EXPECT_EQ(outside_strict_grammar(to_pdn(game)), "");
      }
    }
    size_t column = 1;
    for (const char* key : {"games", "legal", "plies", "1-0", "0-1", "1/2-1/2"})
      EXPECT_EQ(counts[key], std::stoll(row[column++])) << row[0] << " " << key;
  }
}

TEST(Pdn, NamesOtherVariantsOfDraughts) {
  EXPECT_THAT(cleaned("[GameType \"27,W,12,12,N2,0\"]\n1. 44-38 *"),
              HasSubstr("is Canadian draughts"));
  EXPECT_THAT(cleaned("[Bianco \"x\"]\n1. 21-17 *"), HasSubstr("Italian"));
  EXPECT_THAT(
      cleaned("[Event \"x\"]\n1. c3-d4 f6-e5 2. d4:f6 g7:e5 3. e3-f4 e5-d4 4. f4-e5 d4:f6 *"),
      HasSubstr("lettered squares"));
  EXPECT_THAT(cleaned("1. 33-29 19-23 2. 35-30 *"), HasSubstr("10 x 10"));
}

TEST(Pdn, WritesSloppyNotationInStandardForm) {
  EXPECT_EQ(cleaned("1.11x15 22 - 18 2.15-22!? 25–18* ; forced\r\n 3. 8-11Black lost on time 0-2"),
            "[Result \"0-1\"]\n\n"
            "1. 11-15 22-18 2. 15x22!? 25x18 $7 {forced} 3. 8-11 {Black lost on time} *\n\n");
}

TEST(Pdn, WritesOnlyWhatTheStrictGrammarAllows) {
  const std::string sloppy = "[my-tag \"a\"][2nd \"b\"]\n1. 09-13* 22-18(!) (1... 21-17) 1-0\n\n";
  EXPECT_NE(outside_strict_grammar(sloppy), "");
  EXPECT_NE(outside_strict_grammar("1. 9-13 1-0\n\n"), "");
  EXPECT_EQ(outside_strict_grammar(cleaned(sloppy)), "");
}

TEST(Pdn, ADoubleForfeitIsAResult) {
  EXPECT_EQ(cleaned("1. 11-15 0-0"), "[Result \"0-0\"]\n\n1. 11-15 *\n\n");
  EXPECT_EQ(read("[Event \"a\"]\n0-0\n[Event \"b\"]\n0-0")[1].result(), "0-0");
}

TEST(Pdn, QuietPliesSurviveSaving) {
  const std::string fen = "B:WK1:BK32:H79";
  const std::string saved =
      to_pdn(LiveGame(make_rules("checkers"), Opening{fen}, {}).record({"a", "b"}));
  for (const std::string& text : {cleaned(saved), cleaned("1. 9-13 /FEN \"" + fen + "\"/ *")}) {
    LiveGame table(make_rules("checkers"), read(text)[0], {});
    table.play(0, 0);
    EXPECT_TRUE(table.outcome().drawn()) << text;
  }
}

TEST(Pdn, PercentLinesStayWhereverTheyAre) {
  const std::string text =
      "% before\n[Event \"a\"]\n\n% after  the tags {x}\n1. 11-15\n%among\n1... 22-18 *\n\n";
  EXPECT_EQ(cleaned(text), text);
}

TEST(Pdn, KeepsTagsCommentsVariationsGlyphsAndProse) {
  const std::string text =
      "% From a book of 1905\n[Event \"The \\\"big\\\" one \\\\ [2]\"]\n\n"
      "{first} 1. 11-15 $1 (1. 9-13 22-18 (1... 21-17) {or}) 1... 23-19 *\n\n";
  EXPECT_EQ(cleaned(text), text);
  EXPECT_EQ(read(text)[0].tag("Event"), "The \"big\" one \\ [2]");
  EXPECT_EQ(cleaned("From a book of 1905\n\n[Event \"The \"big\" one \\\\ [2]\"]" +
                    text.substr(text.find("\n\n"))),
            text);
}

TEST(Pdn, TheRestOfAGameSettlesAnAmbiguousJump) {
  const std::string start = "[FEN \"B:W14,15,22,23:B10\"]\n1. 10x26 ";
  EXPECT_THAT(cleaned(start + "15-11 *"), HasSubstr("10x17x26 15-11"));
  EXPECT_THAT(cleaned(start + "14-9 *"), HasSubstr("10x19x26 14-9"));
  EXPECT_THAT(cleaned(start + "*"), HasSubstr("ambiguous: it could be 10x17x26 or 10x19x26"));
}

TEST(Pdn, ReportsABadGameWithItsLineAndReadsTheRest) {
  for (const auto& [moves, cause] : {std::pair{"1. 11-15 11-16 *", "'11-16' is not a legal move"},
                                     {"1. 11-15 22-1 *", "'22-1'"},
                                     {"1. 11-15 22-", "'22-'"},
                                     {"1. 11 15 *", "part its squares"},
                                     {"1. 11-15 {open", "never closed"},
                                     {"1. 11-15 {a {b} } *", "nested"},
                                     {"1. 11-15 ) *", "closes no variation"}}) {
    const auto games = read(fmt::format(
        "[Event \"a\"]\n1. 9-13 *\n[Event \"b\"]\n{}\n[Event \"c\"]\n1. 9-14 *", moves));
    ASSERT_EQ(games.size(), 3) << moves;
    EXPECT_THAT(describe_fault(games[1]),
                testing::AllOf(HasSubstr("game 2, line 4"), HasSubstr(cause)));
    EXPECT_EQ(to_pdn(games[2]), "[Event \"c\"]\n\n1. 9-14 *\n\n");
  }
}

TEST(Pdn, PartsGamesThatLackResultsOrTags) {
  EXPECT_EQ(read("[FEN \"B:W32:B1\"]\n[FEN \"B:W31:B1\"]\n").size(), 2);
  EXPECT_EQ(read("1. 11-15 22-18\n1. 9-13 22-18\n\n11-16 *").size(), 2);
  EXPECT_EQ(read("1. 11-15 {a remark}\n1... 22-18 *").size(), 1);
}

TEST(Pdn, RefusesAbsurdNestingAndLengthWithoutLosingTheNextGame) {
  const std::string next = "\n[Event \"b\"]\n1. 9-13 *";
  for (const std::string& excess :
       {std::string(100'000, '('), "{" + std::string(3 << 20, 'x') + "}"}) {
    const auto games = read(fmt::format("[Event \"a\"]\n1. 11-15 {}{}", excess, next));
    ASSERT_EQ(games.size(), 2);
    EXPECT_THAT(describe_fault(games[0]), HasSubstr("over"));
    EXPECT_FALSE(games[1].fault);
  }
}

TEST(Pdn, WhateverIsAcceptedOfAMangledFileSurvivesRewriting) {
  const std::string sample =
      "[Event \"a\"]\n[FEN \"B:W21-32:B1-12\"]\n\n1. 11-15! {a b} (1. 9-13 $2) 22-18 2. 15x22 "
      "25x18 1-0\n";
  const std::string_view alphabet = "[]{}()\"\\\n%;$*-x.19 ";
  Random random(1);
  for (int trial = 0; trial < 3000 && !HasFailure(); ++trial) {
    std::string text = sample;
    for (int edit = 0; edit < 2; ++edit)
      text[random.below(static_cast<int>(text.size()))] =
          alphabet[random.below(static_cast<int>(alphabet.size()))];
    SCOPED_TRACE(text);
    for (const GameRecord& game : read(text)) {
      if (!game.fault && !game.tags.empty()) expect_same_after_rewriting(game);
    }
  }
}

TEST(Pdn, ZeroBytesInTextAreWrittenAsSpaces) {
  GameRecord game = read("% a_b\n[Event \"c_d\"]\n1. 11-15 {e_f}\n%g_h\n*")[0];
  std::string expected = to_pdn(game);
  ASSERT_EQ(std::ranges::count(expected, '_'), 4);
  std::ranges::replace(expected, '_', ' ');
  std::ranges::replace(game.prose, '_', '\0');
  std::ranges::replace(game.tags[0].second, '_', '\0');
  for (RecordItem& item : game.items) std::ranges::replace(item.text, '_', '\0');
  EXPECT_EQ(to_pdn(game), expected);
}

TEST(Pdn, ATagWithControlCharactersMeansTheSameOnceItIsSaved) {
  const GameRecord game = read("[Event \"a\bb\"]\n1. 11-15 *").at(0);
  EXPECT_EQ(game.tag("Event"), "a b");
  EXPECT_EQ(read(to_pdn(game)).at(0).tags, game.tags);
}

TEST(Pdn, ATagsValueMayLookLikeTheEndOfOneTagAndTheStartOfAnother) {
  GameRecord game = read("[Event \"a\"]\n1. 11-15 *")[0];
  game.set_tag("Event", "a] [Site \"b");
  EXPECT_EQ(read(to_pdn(game)).at(0).tags, game.tags);
}

TEST(Pdn, WordsAfterAMoveNumberAreNoGame) {
  EXPECT_THAT(describe_fault(read("1. d1?or so").at(0)), HasSubstr("neither a tag nor a move"));
}

TEST(Pdn, ATagThatComesAgainAfterACommentBeginsAGameHoweverItIsSpelled) {
  for (const char* tags : {R"([A-b "c"] {d} [A-b "e"])", R"([Site ""] {d} [Site "e"])"})
    EXPECT_EQ(read(fmt::format("[FEN \"W:W18:B6\"] {} *", tags)).size(), 2) << tags;
}

TEST(Pdn, GamesOfEveryVariantAreSavedAndReplayed) {
  for (const SharedRules& rules : all_variants()) {
    play_match(rules,
               one_against_all(*rules, yardstick(rules, PlayerKind::kBaseline, 1),
                               Entrant{"random", make_random_player}),
               std::vector{Opening()}, {.on_game = [](const MatchResult&, const GameRecord& game) {
                 expect_same_after_rewriting(game);
               }});
  }
}

TEST(Annotation, MarksAMoveThatLosesAManAndShowsABetterLine) {
  const SharedRules rules = make_rules("checkers");
  GameRecord game = read("[FEN \"B:W22,26,31:B1,2,14\"]\n1. 14-18 {mine} 22x15 *")[0];
  const Review review = annotate(game, rules, *rules->baseline({}), {.depth = 6});
  EXPECT_EQ(review.choices, 1);
  EXPECT_EQ(review.agreed, 0);
  EXPECT_EQ(review.mistakes, 1);
  EXPECT_THAT(to_pdn(game), testing::AllOf(HasSubstr("14-18?? {mine} {Black "), HasSubstr("(1. ")));
  expect_same_after_rewriting(game);
}

}  // namespace
}  // namespace kingmaker
