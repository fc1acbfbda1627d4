// The files of the repository that a kernel lies in. Each repository is walked once in a process.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace aicsim::sim {

// The nearest checkout, else the working folder if the kernel is under it, else the outermost project.
std::filesystem::path repository_of(const std::filesystem::path& kernel);

// Walks it now, so that the processes which fork from this one need not.
void list_repository_of(const std::string& kernel);

// Both are sorted, and are noted in the FileLog.
std::vector<std::filesystem::path> folders_holding(const std::filesystem::path& root,
                                                   const std::filesystem::path& name);
std::vector<std::filesystem::path> build_files_in(const std::filesystem::path& root,
                                                  const std::filesystem::path& folder);

// What the FileLog compares for such a note.
std::string answer_from_repository(const std::string& question);

// Our headers stand in for it.
bool is_pto_isa_include_folder(const std::filesystem::path& folder);

bool lies_under(const std::filesystem::path& path, const std::filesystem::path& folder);

}  // namespace aicsim::sim
