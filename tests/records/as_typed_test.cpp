// Notation as people type it is read, or named with its line, and never gives another game.
#include <regex>

#include "arena/openings.hpp"
#include "io/unicode.hpp"
#include "tests/support/records.hpp"

namespace kingmaker {
namespace {

TEST(AsTyped, EveryFileGivesItsFigures) {
  SKIP_WITHOUT_DATA();
  const auto rows = data_rows("pdn/as-typed/expected.tsv");
  ASSERT_FALSE(rows.empty());
  for (const auto& row : rows) {
    const std::vector<GameRecord> games = read(contents(DATA_DIR "/pdn/as-typed/" + row[0]));
    ASSERT_EQ(games.size(), std::stoul(row[1])) << row[0];
    EXPECT_EQ(describe_fault(games[0]), "") << row[0];
    EXPECT_EQ(moves_of(games[0]).size(), std::stoul(row[3])) << row[0];
    EXPECT_EQ(games[0].result(), row[4] == "1"   ? "1-0"
                                 : row[5] == "1" ? "0-1"
                                 : row[6] == "1" ? "1/2-1/2"
                                                 : "*")
        << row[0];
  }
}

/// Spells a random game in a random mixture of styles. With `slips`, some cannot be read.
class Typist {
 public:
  Typist(uint64_t seed, bool slips) : random_(seed), slips_(slips) {
    const auto board = make_rules("checkers")->start();
    for (int skipped = random_.below(2) * random_.below(30); skipped > 0; --skipped)
      board->play(random_.below(board->move_count()));
    fen = board->fen();
    for (int left = 1 + random_.below(24); left > 0; --left) {
      const int move = random_.below(board->move_count());
      moves.push_back(board->move_text(move));
      routes_.push_back(board->route(move));
      board->play(move);
      if (board->outcome().finished()) {
        moves.pop_back();
        routes_.pop_back();
        break;
      }
    }
    end = checkers_at(fen, join(moves, " "))->fen();
  }

  std::string tag(const std::string& name, const std::string& value) {
    const std::string form = pick({R"([N "V"])", "[N “V”]", "[N V]", "[N 'V']", "[N «V»]",
                                   R"([N "V])", "[N „V“]", R"([N: "V"])", R"(N "V"])"},
                                  {R"([N "V")", "[N V"});
    return std::regex_replace(std::regex_replace(form, std::regex("V"), value),
                              std::regex(R"(\bN\b(?=[ :]))"), name,
                              std::regex_constants::format_first_only) +
           "\n";
  }

  std::string move_list() {
    const int style = random_.below(4);
    const std::string gap =
        pick({" ", "\u00a0", "\u202f", "\u2009", ", ", "; ", "\t"}, {"/", " and "});
    const bool numbered = random_.below(2) == 0;
    std::string text;
    for (size_t ply = 0; ply < moves.size(); ++ply) {
      if (numbered && ply % 2 == 0)
        text += std::to_string(ply / 2 + 1) + pick({". ", ".", "… "}, {" ", ") "});
      text += spelled(ply, random_.below(5) == 0 ? random_.below(4) : style) + gap;
    }
    return text;
  }

  std::string draw() {
    return pick({"1/2-1/2", "½-½", "½–½", "1/2 - 1/2", "½:½", "0,5-0,5", "1–1", "1/2-1/2."}, {});
  }

  std::string fen;
  std::string end;
  std::vector<std::string> moves;

 private:
  std::string pick(const std::vector<std::string>& good, const std::vector<std::string>& bad) {
    const bool slip = slips_ && !bad.empty() && random_.below(12) == 0;
    const std::vector<std::string>& from = slip ? bad : good;
    return from[random_.below(static_cast<int>(from.size()))];
  }

  /// Plain, with lettered squares, with two digits a square, or leg by leg.
  std::string spelled(size_t ply, int style) {
    const auto square = [&](const std::string& name) {
      const int index = std::stoi(name) - 1;
      const int row = index / 4;
      if (style == 1) return fmt::format("{:c}{}", 'a' + 6 - 2 * (index % 4) + row % 2, row + 1);
      return style == 2 ? fmt::format("{:02}", index + 1) : name;
    };
    const std::vector<std::string>& route = routes_[ply];
    std::string text = square(route[0]);
    for (size_t step = 1; step < route.size(); ++step) {
      if (style == 3 && step > 1) text += " " + square(route[step - 1]);
      const std::vector<std::string> slips{"/", ".", ",", " ", "--", "_", "→", " to ", "=", "*"};
      if (style != 2) {
        text += moves[ply].find('x') == std::string::npos
                    ? pick({"-", "‐", "–", "—", "−", " - ", "－"}, slips)
                    : pick({"x", "X", "х", "×", ":", " x ", "-"}, slips);
      }
      text += square(route[step]);
    }
    return text;
  }

  Random random_;
  bool slips_;
  std::vector<std::vector<std::string>> routes_;
};

TEST(AsTyped, ARespelledGameIsTheSameGameOrAnError) {
  int refused = 0;
  for (uint64_t seed = 0; seed < 4000 && !HasFailure(); ++seed) {
    const bool slips = seed % 2 == 1;
    Typist typist(seed, slips);
    std::string text = typist.tag("Event", "Club night");
    text += typist.tag("FEN", typist.fen) + "\n";
    text += typist.move_list();
    text += typist.draw();
    SCOPED_TRACE(text);
    const std::vector<GameRecord> games = read(text);
    if (std::ranges::any_of(games, [](const GameRecord& game) { return game.fault.has_value(); })) {
      EXPECT_TRUE(slips) << cleaned(text);
      ++refused;
      continue;
    }
    ASSERT_EQ(games.size(), 1);
    EXPECT_EQ(games[0].tag("FEN"), typist.fen);
    EXPECT_EQ(moves_of(games[0]), typist.moves);
    EXPECT_EQ(games[0].result(), "1/2-1/2");
  }
  EXPECT_THAT(refused, testing::AllOf(testing::Gt(200), testing::Lt(2000)));
}

TEST(AsTyped, ARespelledOpeningIsTheSameOpeningOrAnError) {
  const SharedRules rules = make_rules("checkers");
  for (uint64_t seed = 0; seed < 4000 && !HasFailure(); ++seed) {
    const bool slips = seed % 2 == 1;
    Typist typist(seed, slips);
    const std::string text = typist.fen + " " + typist.move_list();
    try {
      EXPECT_EQ(parse_openings(rules, text)[0].board(*rules)->fen(), typist.end) << text;
    } catch (const Error& error) {
      EXPECT_TRUE(slips) << text << "\n" << error.what();
      EXPECT_THAT(error.what(), HasSubstr("line 1"));
    }
  }
}

TEST(AsTyped, WhatLooksLikeNotationIsAFaultWithItsLine) {
  for (const auto& [text, cause] : {std::pair{"1. 11-15 22/18", "'22/18' is not a move"},
                                    {"1. 11-15 22-l8", "'22-l8'"},
                                    {"1. 11-15 l2-18", "2-18' is not a move"},
                                    {"1. 11-15 22", "'22' is not a legal move"},
                                    {"1115 2219", "'2219' is not a legal move"},
                                    {"1. 11-15 then 2218", "'2218' could be a move or prose"},
                                    {"1. 11-15; 22-18 was expected", "could be moves or a comment"},
                                    {"B:W21:B9 1. 9-13", "looks like a position"},
                                    {"[FEN B:W21:B9", "the tag FEN is not closed"}}) {
    EXPECT_THAT(cleaned(std::string("[Event \"a\"]\n") + text),
                testing::AllOf(HasSubstr("line 2"), HasSubstr(cause)));
  }
}

TEST(AsTyped, WhatIsKeptAsProseDespiteItsLookIsNamed) {
  for (const char* text :
       {"[Event \"a\"]\n1. 11-15 (1-0)", "[Event \"a\"]\n1. 11-15 1-0 and then 22-18",
        "\nGame: 11-15 22-18\n[Event \"a\"]\n1. 9-13 *", "[Event \"a\"]\n1. 11-15 ; not 9-13",
        "[Event \"a\"]\n1. 11-15 [Result 1-0]", "\n[Result \"draw\"]\n1. 11-15 *"}) {
    const std::vector<GameRecord> games = read(text);
    ASSERT_EQ(games.size(), 1) << text;
    EXPECT_TRUE(games[0].fault || !games[0].warnings.empty()) << text;
    for (const Fault& warning : games[0].warnings) EXPECT_EQ(warning.line, 2) << text;
  }
}

TEST(AsTyped, OrdinaryProseIsKeptWholeAndQuietly) {
  const std::string prose = "Played in 1905. Хорошо — “as on 12.3.1990”, with 2 kings";
  const GameRecord game = read("1. 11-15 " + prose + " 22-18 *")[0];
  EXPECT_EQ(game.items.at(1).text, prose);
  EXPECT_THAT(moves_of(game), ElementsAre("11-15", "22-18"));
  EXPECT_TRUE(game.warnings.empty());
}

TEST(AsTyped, AWordIsAFaultOnlyIfItIsNearlyALegalMove) {
  const std::string opening = "1. c3-d4 f6-e5 2. d4:f6 ";
  for (const char* typo : {"gl:e5", "g :e5", "G7:eS"})
    EXPECT_TRUE(read(opening + typo, "russian").at(0).fault) << typo;
  for (const char* prose : {"Rd2", "Var 2", "No7"}) {
    const GameRecord game = read(opening + prose + " *", "russian").at(0);
    EXPECT_FALSE(game.fault) << prose;
    EXPECT_EQ(game.items.back().text, prose);
  }
}

TEST(AsTyped, TheMovesOfAnyGameNeedNoTag) {
  EXPECT_THAT(moves_of(read("1. S3 S6 N2 *", "kalah").at(0)), ElementsAre("S3", "S6", "N2"));
  EXPECT_THAT(cleaned("1. S3 S7 *", "kalah"), HasSubstr("'S7' is not a legal move"));
}

TEST(AsTyped, PositionsAndSingleMovesMayBeTypeset) {
  EXPECT_EQ(checkers_at("В:W21–32:B1‑12")->fen(), checkers_at("")->fen());
  const auto board = checkers_at("B:W14,23,32:B1,9");
  for (const char* move : {"9х18х27", "9x18 18x27", "091827", "g3×e5×c7"})
    EXPECT_EQ(board->move_text(board->parse_move(move)), "9x18x27");
}

TEST(AsTyped, NamesComeThroughTheEncodingsThatIcuCanTell) {
  for (const auto& [encoding, name] :
       {std::pair{"UTF-8", "René"},
        {"UTF-8", "Иванов"},
        {"UTF-16LE", "Иванов"},
        {"UTF-16BE", "René"},
        {"windows-1252", "José Muñoz"},
        {"windows-1252", "Hélène è Søren"},
        {"windows-1252", "Müller ½"},
        {"windows-1251",
         "Иванов Петров, чемпион страны по шашкам, который не проиграл ни одной партии"}}) {
    // The first byte that tells may come long after the start.
    for (const int games : {0, 4000}) {
      std::string text;
      for (int game = 0; game < games; ++game)
        text += "[Round \"1\"]\n1. 11-15 22-18 2. 15x22 25x18 *\n";
      text += fmt::format("[Event \"Match of the year\"]\n[Black \"{}\"]\n1. 11-15 *\n", name);
      EXPECT_EQ(read(encoded(text, encoding)).back().tag("Black"), name) << encoding;
    }
  }
}

}  // namespace
}  // namespace kingmaker
