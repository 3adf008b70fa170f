// What an error tells a person to do. A library says it for the command line, and the page's routes
// put their own words in its place.
#pragma once

#include <array>
#include <string_view>

namespace kingmaker {

struct Remedy {
  std::string_view by_flag;
  std::string_view on_page;
};

constexpr Remedy kNameEncoding{"name the encoding, as with --encoding windows-1252",
                               "choose the file's encoding in the menu Encoding"};
constexpr Remedy kChooseGame{"choose its game, as with --game",
                             "choose its game in the menu Game, and load it again"};
constexpr Remedy kLoadPlugin{"it needs its --plugin",
                             "it needs a page that was started or made with its plugin"};

inline constexpr std::array kRemedies{kNameEncoding, kChooseGame, kLoadPlugin};

}  // namespace kingmaker
