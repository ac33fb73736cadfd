// The material libraries that an OBJ file names, and the materials in them.
#pragma once

#include <map>
#include <set>

#include "app/io/phong/material.h"
#include "app/io/reading/texture_finder.h"

namespace lucida::io::obj {

/// Those that are there, however damaged the OBJ file's other lines are.
std::vector<std::filesystem::path> library_files(const std::filesystem::path& obj);

/// What is missing becomes a warning in the asset.
class Libraries {
 public:
  Libraries(Loading& loading, Asset& asset) : loading_(loading), asset_(asset) {}

  /// `names` is what follows "mtllib".
  void add(std::string_view names);
  /// A plain material if no library has this one, in any letter case.
  PhongMaterial find(const std::string& name);

 private:
  void read(const std::string& name);

  Loading& loading_;
  Asset& asset_;
  TextureFinder finder_{loading_.tree(), loading_.search_root()};
  std::set<std::string, std::less<>> statements_;
  std::set<std::filesystem::path> files_;
  std::map<std::string, PhongMaterial> materials_;
  std::map<std::string, std::string> names_by_lower_case_;
};

}  // namespace lucida::io::obj
