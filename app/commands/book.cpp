#include "app/command.hpp"
#include "app/console.hpp"
#include "arena/book_building.hpp"
#include "io/text.hpp"

namespace kingmaker {
namespace {

int run_book(const Arguments& arguments) {
  if (arguments.text("ACTION") != "build")
    throw UsageError("the action is build, not '{}'", excerpt(arguments.text("ACTION")));
  const BookRequest request{.out = arguments.text("--out"),
                            .game = arguments.game(),
                            .player = arguments.text("--player", "shipped"),
                            .seconds = arguments.duration("--time", 600),
                            .positions = static_cast<size_t>(arguments.integer(
                                "--positions", Book::kMostPositions, 1, Book::kMostPositions)),
                            .stop = &interruption()};
  const auto [book, added] = build_book(request, console());
  if (arguments.json()) {
    print_json({{"file", request.out.string()},
                {"positions", book.positions().size()},
                {"added", added},
                {"interrupted", interruption().load()}});
    return 0;
  }
  fmt::print(
      "{} has {} positions, {} of them new. The same command adds more.\n"
      "A player uses it with the option book={}\n",
      request.out.string(), book.positions().size(), added, shell_word(request.out.string()));
  return 0;
}

}  // namespace

Command book_command() {
  return {"book",
          "Build an opening book, or add to one",
          {"build --game NAME --time 10m --out NAME.book",
           "build --player runs/first,nodes=200000 --time 1h --out first.book"},
          {{{"ACTION", "build", "What to do", Option::kRequired},
            {"--out", "FILE", "The book. One that is there is continued", Option::kRequired},
            {"--time", "T", "How long to search (default: 10m)"},
            {"--positions", "N", "Stop sooner, once the book has so many"},
            {"--player", "PLAYER",
             "Who searches (default: shipped, with a million nodes a search): " + player_help()},
            kThreadsOption,
            kJsonOption},
           game_options()},
          run_book};
}

}  // namespace kingmaker
