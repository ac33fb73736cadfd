// libFuzzer's entry to the zip and 3MF readers. Checksums would stop most changes to the files inside an
// archive, so an input that is not one is taken as a 3MF package's files, with a null between each two.
#include "tests/fuzz/model_trial.h"
#include "tests/support/zip.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace lucida;
  const std::span input(data, size);
  if (as_text(input).starts_with("PK")) {
    fuzz::try_model("a.3mf", {}, {{"a.3mf", input}});
    if (fuzz::try_model("a.zip", {}, {{"a.zip", input}})) fuzz::try_model("a.zip", {"1"}, {{"a.zip", input}});
    return 0;
  }
  std::vector<test::ZipEntry> entries;
  for (std::string_view rest = as_text(input); !rest.empty();) {
    const std::string_view file = rest.substr(0, rest.find('\0'));
    rest.remove_prefix(std::min(rest.size(), file.size() + 1));
    // Its name is its first line.
    const std::string_view name = file.substr(0, file.find('\n'));
    entries.push_back(
        {std::string(name), std::string(file.substr(std::min(file.size(), name.size() + 1))), 0});
  }
  const std::string package = test::zip(entries);
  fuzz::try_model("a.3mf", {}, {{"a.3mf", as_bytes(package)}});
  return 0;
}
