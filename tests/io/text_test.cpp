#include "io/unicode.hpp"
#include "tests/support/fixtures.hpp"

namespace kingmaker {
namespace {

using namespace std::string_literals;

TEST(Durations, ReadUnitsAndSums) {
  EXPECT_DOUBLE_EQ(parse_duration("10ms"), 0.01);
  EXPECT_DOUBLE_EQ(parse_duration("1h30m"), 5400);
  EXPECT_DOUBLE_EQ(parse_duration("2.5"), 2.5);
  for (const char* bad : {"", "fast", "-1s", "5x", "1m30", "nan", "1e99"})
    EXPECT_ERROR(parse_duration(bad), "not a duration");
}

TEST(Unicode, EveryEncodingGivesTheSameTextInBlocksOfAnySize) {
  for (const auto& [bytes, encoding] : {std::pair{"a\xc3\xa9\xe2\x82\xac\nb"s, ""},
                                        {"\xef\xbb\xbf"
                                         "a\xc3\xa9\xe2\x82\xac\r\nb"s,
                                         ""},
                                        {"a\xe9\x80\rb"s, "windows-1252"},
                                        {"\xff\xfe"
                                         "a\0\xe9\0\xac\x20\r\0\n\0b\0"s,
                                         ""},
                                        {"\0a\0\xe9\x20\xac\0\n\0b"s, ""}}) {
    EXPECT_EQ(to_utf8(bytes, encoding), "aé€\nb");
    TextDecoder decoder(encoding);
    std::string text;
    for (const char byte : bytes) decoder.decode({&byte, 1}, false, text);
    decoder.decode("", true, text);
    EXPECT_EQ(text, "aé€\nb");
  }
}

TEST(Unicode, BytesThatShowNoEncodingAreRefusedAndNotGuessedAt) {
  EXPECT_THAT([] { to_utf8("a\xe9\x80\rb", ""); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("--encoding")));
}

TEST(Files, AWriteThatIsNotCommittedLeavesNoTrace) {
  const Scratch folder;
  const Path path = folder.write("file", "old");
  PendingFile(path).write(std::string(1 << 20, 'x'));
  EXPECT_EQ(contents(path), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST(Files, ErrorsNameTheFileAndTheCause) {
  const Scratch folder;
  EXPECT_ERROR(contents(folder / "absent"), "absent: No such file");
  EXPECT_ERROR(read_file(folder.write("long", "12345"), 4), "over the limit of 4 bytes");
}

}  // namespace
}  // namespace kingmaker
