// The line with which a file of endgame tables begins.
#pragma once

#include <string>

#include "io/files.hpp"

namespace kingmaker::draughts {

constexpr size_t kTableHeaderBytes = 64;

/// `subject` is the game and the endings. `body` is all that follows the line.
std::string table_header(int version, std::string_view subject, std::string_view body);
/// Whether a file begins as one of this subject does, whatever its checksum.
bool has_table_header(std::string_view file, int version, std::string_view subject);
/// Reads every byte.
bool is_whole_table(std::string_view file, int version, std::string_view subject);

/// Neither a later release's file nor somebody else's may be taken for a damaged one, and replaced.
void require_own_table(const Path& path, int version);

}  // namespace kingmaker::draughts
