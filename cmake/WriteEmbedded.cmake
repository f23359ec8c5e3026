# Run by zksim_embed: writes the files that `listing` names into the C++ file `source`.
file(READ "${listing}" names)
string(STRIP "${names}" names)
list(LENGTH names count)
set(rows "")
foreach(name IN LISTS names)
  file(READ "${name}" hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
  string(APPEND rows "    {\"${name}\", \"${bytes}\"sv},\n")
endforeach()
file(WRITE "${source}" "#include <array>

#include \"sim/platform/embedded.h\"

std::span<const zksim::EmbeddedFile> zksim::embedded_files() {
  using namespace std::string_view_literals;
  static constexpr std::array<EmbeddedFile, ${count}> kFiles{{
${rows}  }};
  return kFiles;
}
")
